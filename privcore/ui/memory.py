"""Give back memory between runs, and that of visitors who have left."""

import asyncio
import ctypes
import gc
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import pyarrow as pa
from streamlit import runtime
from streamlit.runtime.state import SessionState

_SECONDS = 5
_collection_due = threading.Event()


def collect_later() -> None:
    """Streamlit's own collection after each run is off: it held up the page for 0.15 seconds."""
    _collection_due.set()


@asynccontextmanager
async def freeing_closed_sessions(_: object) -> AsyncIterator[None]:
    sweeping = asyncio.create_task(_sweep())
    yield
    sweeping.cancel()


async def _sweep() -> None:
    """Streamlit lets a closed session go after two minutes, but only when another one closes."""
    while True:
        await asyncio.sleep(_SECONDS)
        if not runtime.exists():
            continue
        # There is no public way to ask. A browser test shows whether this one still works.
        sessions: Any = runtime.get_instance()._session_mgr
        if _close(sessions._session_storage._cache.expire()):
            _return_to_system()
        elif _collection_due.is_set():
            _collection_due.clear()
            gc.collect()


def _close(expired: list[tuple[str, Any]]) -> bool:
    """Streamlit's own loop goes on holding the latest session, so each is emptied."""
    for _, info in expired:
        info.session.shutdown()
        info.session._session_state = SessionState()  # `clear` spares callbacks.
    return bool(expired)


def _return_to_system() -> None:
    gc.collect()
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux":
        with suppress(AttributeError):  # Only glibc holds on to freed memory, and has this call.
            ctypes.CDLL(None).malloc_trim(0)
