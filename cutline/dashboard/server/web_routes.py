"""The web server's own routes and guards."""

from http import HTTPStatus
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from .bind_address import LOOPBACK, bracketed
from .transfers import transfer

_POLICY_VIOLATION = 1008  # the code with which a WebSocket is closed
# The browser may load from, and send to, nothing but this server.
CONTENT_POLICY = (
    "default-src 'self' blob: data:; script-src 'self' blob: 'unsafe-inline' 'wasm-unsafe-eval'; "
    "style-src 'self' 'unsafe-inline'; base-uri 'self'; form-action 'self'; frame-ancestors 'self'"
)


def static_path() -> str:
    """The path on this server of Cutline's scripts and styles."""
    prefix = st.get_option("server.baseUrlPath").strip("/")
    return f"/{prefix}/cutline-static" if prefix else "/cutline-static"


class _Assets(StaticFiles):
    """Static files that a browser checks again at each visit, so that an upgrade shows.

    They are not compressed, which would hold up every other visitor.
    """

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update({"Cache-Control": "no-cache", "Content-Encoding": "identity"})
        return response


def routes() -> list[BaseRoute]:
    """The routes that Cutline adds to Streamlit's: one for files to and from a tab, and one for static files."""
    return [
        Route(f"{static_path()}/transfer", transfer, methods=["GET", "PUT"]),
        Mount(static_path(), _Assets(packages=[("cutline.live", "static"), ("plotly", "package_data")])),
    ]


class SameOrigin:
    """Middleware that adds the content policy, and refuses requests from other sites' pages.

    Streamlit would let in any page on localhost, and would look up this machine's external address to judge the rest.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(
                    {"Content-Security-Policy": CONTENT_POLICY, "Referrer-Policy": "same-origin"}
                )
            await send(message)

        headers = Headers(raw=scope.get("headers", []))
        if "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host"):
            await _refusal(scope)(scope, receive, send)
        else:
            await self.app(scope, receive, send_with_policy)


def _refusal(scope: Scope) -> ASGIApp:
    if scope["type"] == "websocket":
        return WebSocketClose(_POLICY_VIOLATION)
    return PlainTextResponse("Forbidden", HTTPStatus.FORBIDDEN)


def middleware() -> list[Middleware]:
    """The guards that every request passes: its host must be allowed, and it must come from Cutline's own pages."""
    hosts = [bracketed(host) for host in st.get_option("server.allowedHosts") or ["localhost", LOOPBACK]]
    return [Middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False), Middleware(SameOrigin)]
