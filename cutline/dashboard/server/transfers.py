"""Files go between a tab and its session here, apart from Streamlit's pages, so that a change of page stops none.

All that is said of a file is in headers, since a proxy logs addresses.
"""

import io
import re
from collections.abc import AsyncIterator
from http import HTTPStatus
from urllib.parse import unquote
from weakref import WeakValueDictionary

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse

from cutline.dashboard.session.session_state import Session
from cutline.dashboard.session.tab_link import TabLink, Upload
from cutline.dashboard.session.upload_handlers import HANDLERS
from cutline.files.file_formats import DataFile
from cutline.tables.size_limits import LIMITS, MB

from . import supervisor
from .memory_budget import NoRoom

MOST_HELD = 16
_MOST_BYTES = LIMITS["MB"] * MB
# Beside the uploads, a tab sends its greeting and, with no role, the bytes of the files that it held before.
_GREETING = "greeting"
_HELD_BEFORE = ""

# By their tabs' keys. Streamlit's sessions are what keep these alive, until two minutes after their tabs have gone.
SESSIONS = WeakValueDictionary[str, Session]()


def held_bytes() -> int:
    """The size of all the files that sessions hold. One that a duplicated or reloaded tab shares counts once."""
    sizes: dict[int, int] = {}
    for reference in SESSIONS.valuerefs():  # a copy, since sessions begin in other threads
        session = reference()
        if session:
            sizes |= {id(data): len(data) for data in tuple(session.tab.held.values())}
    return sum(sizes.values())


async def transfer(request: Request) -> Response:
    """Take a file from a tab, for a PUT, or else send it one. The tab's key says whose session is meant."""
    session = SESSIONS.get(_header(request, "key"))
    if not session:
        return Response(status_code=HTTPStatus.NOT_FOUND)
    if request.method == "PUT":
        return Response(status_code=await _receive(request, session.tab))
    return _send(session.tab, _header(request, "handle"))


def _header(request: Request, name: str, default: str = "") -> str:
    return request.headers.get(f"cutline-{name}", default)


async def _receive(request: Request, tab: TabLink) -> HTTPStatus:
    role = _header(request, "role")
    chosen_at = _header(request, "chosen", "0")
    if not re.fullmatch("[0-9]{1,16}", chosen_at) or role not in (_HELD_BEFORE, _GREETING, *HANDLERS):
        return HTTPStatus.BAD_REQUEST
    if len(tab.held) + len(tab.inbox) >= MOST_HELD:
        return HTTPStatus.BAD_REQUEST
    try:
        data = await (_body_within_limit(request) if role == _GREETING else _body_within_budget(request))
    except NoRoom:
        if tab.is_arriving:
            tab.held = {}  # or tabs that each had sent some of their files could wait for one another for ever
        return HTTPStatus.INSUFFICIENT_STORAGE
    except ClientDisconnect:
        return HTTPStatus.BAD_REQUEST
    if data is None:
        return HTTPStatus.REQUEST_ENTITY_TOO_LARGE

    handle = _header(request, "handle")
    if role == _GREETING:
        tab.greeting = data
    elif role == _HELD_BEFORE:
        tab.held[handle] = data
    elif int(chosen_at) >= tab.last_chosen.get(role, 0):  # a large file can arrive after the one that replaced it
        tab.last_chosen[role] = int(chosen_at)
        tab.inbox.append(Upload(role, DataFile(unquote(_header(request, "name")), data)))
        tab.held[handle] = data
    return HTTPStatus.NO_CONTENT


async def _body_within_budget(request: Request) -> bytes | None:
    """A request's body, as from `_body_within_limit`; or raise `NoRoom`, having kept none of it."""
    stated_size = int(request.headers.get("content-length", _MOST_BYTES))
    try:
        with supervisor.current_budget().room_for_upload(min(stated_size, _MOST_BYTES)):
            return await _body_within_limit(request)
    except NoRoom:
        async for _ in request.stream():  # a browser hears no answer until it has sent all
            pass
        raise


async def _body_within_limit(request: Request) -> bytes | None:
    """A request's body, read into memory alone, or None if it is over the limit for a file."""
    body = io.BytesIO()
    async for chunk in request.stream():
        body.write(chunk)
        if body.tell() > _MOST_BYTES:
            return None
    return body.getvalue()


def _send(tab: TabLink, handle: str) -> Response:
    """A download, which can be fetched once, or a file that the session holds."""
    download = tab.outbox.pop(handle, None)
    data = download.data if download else tab.held.get(handle)
    if data is None:
        return Response(status_code=HTTPStatus.NOT_FOUND)
    headers = {"Cache-Control": "no-store", "Content-Encoding": "identity", "Content-Length": str(len(data))}
    return StreamingResponse(_in_megabytes(data), headers=headers, media_type="application/octet-stream")


async def _in_megabytes(data: bytes) -> AsyncIterator[bytes]:
    for start in range(0, len(data), MB):
        yield data[start : start + MB]
