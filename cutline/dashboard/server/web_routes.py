"""The web server's own routes and guards."""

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

from .bind_address import bracketed
from .transfers import transfer

# The browser may load from, and send to, nothing but this server.
POLICY = (
    "default-src 'self' blob: data:; script-src 'self' blob: 'unsafe-inline' 'wasm-unsafe-eval'; "
    "style-src 'self' 'unsafe-inline'; base-uri 'self'; form-action 'self'; frame-ancestors 'self'"
)


def static_path() -> str:
    prefix = st.get_option("server.baseUrlPath").strip("/")
    return f"{'/' * bool(prefix)}{prefix}/cutline-static"


class _Assets(StaticFiles):
    """Checked again at each visit, so an upgrade shows; not compressed, which would hold up every other visitor."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update({"Cache-Control": "no-cache", "Content-Encoding": "identity"})
        return response


def routes() -> list[BaseRoute]:
    return [
        Route(f"{static_path()}/transfer", transfer, methods=["GET", "PUT"]),
        Mount(static_path(), _Assets(packages=[("cutline.live", "static"), ("plotly", "package_data")])),
    ]


class SameOrigin:
    """Adds the content policy, and refuses requests from other sites' pages.

    Streamlit would let in any page on localhost, and would look up this machine's external address to judge the rest.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(
                    {"Content-Security-Policy": POLICY, "Referrer-Policy": "same-origin"}
                )
            await send(message)

        headers = Headers(raw=scope.get("headers", []))
        if "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host"):
            refusal = WebSocketClose(1008) if scope["type"] == "websocket" else PlainTextResponse("Forbidden", 403)
            await refusal(scope, receive, send)
        else:
            await self.app(scope, receive, send_with_policy)


def middleware() -> list[Middleware]:
    hosts = [bracketed(host) for host in st.get_option("server.allowedHosts") or ["localhost", "127.0.0.1"]]
    return [Middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False), Middleware(SameOrigin)]
