"""Files go between a tab and its session here, apart from Streamlit's pages, so that a change of page stops none."""

import io
import re
from collections.abc import AsyncIterator
from urllib.parse import unquote
from weakref import WeakValueDictionary

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse

from cutline.dashboard.session.session_state import Session
from cutline.dashboard.session.upload_handlers import ROLES
from cutline.files.file_formats import DataFile
from cutline.tables.size_limits import LIMITS, MB

MOST_HELD = 16

# By key. Streamlit's sessions are what keep these alive, until two minutes after their tabs have gone.
SESSIONS = WeakValueDictionary[str, Session]()


async def transfer(request: Request) -> Response:
    """All that is said of a file is in headers, since a proxy logs addresses."""
    key, handle, role, name = (request.headers.get(f"cutline-{each}", "") for each in ("key", "handle", "role", "name"))
    if not (state := SESSIONS.get(key)):
        return Response(status_code=404)
    if request.method != "PUT":
        download = state.outbox.pop(handle, None)
        content = download.data if download else state.held.get(handle)
        return Response(status_code=404) if content is None else _sent(content)
    chosen = request.headers.get("cutline-chosen", "0")
    if not re.fullmatch("[0-9]{1,16}", chosen):
        return Response(status_code=400)
    if role not in ("", "greeting", *ROLES) or len(state.held) + len(state.inbox) >= MOST_HELD:
        return Response(status_code=400)
    body = io.BytesIO()
    try:
        async for chunk in request.stream():
            body.write(chunk)
            if body.tell() > LIMITS["MB"] * MB:
                return Response(status_code=413)
    except ClientDisconnect:
        return Response(status_code=400)
    data = body.getvalue()
    if role == "greeting":
        state.greeting = data
    elif not role:
        state.held[handle] = data
    elif int(chosen) >= state.last_chosen.get(role, 0):  # a large file can arrive after the one that replaced it
        state.last_chosen[role] = int(chosen)
        state.inbox.append((role, DataFile(unquote(name), data)))
        state.held[handle] = data
    return Response(status_code=204)


def _sent(data: bytes) -> Response:
    async def pieces() -> AsyncIterator[bytes]:
        for start in range(0, len(data), MB):
            yield data[start : start + MB]

    headers = {"Cache-Control": "no-store", "Content-Encoding": "identity", "Content-Length": str(len(data))}
    return StreamingResponse(pieces(), headers=headers, media_type="application/octet-stream")
