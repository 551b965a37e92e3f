"""Who may reach the dashboard: this computer alone, unless there are accounts or it is a demo."""

import os

from privcore.api.workspace_session import WorkspaceSession
from privcore.errors import Refused
from privcore.workspace.network import MODE, OPEN_TO_ALL, is_loopback


def prepare_server(address: str, public_name: str | None, *, demo: bool) -> list[str]:
    """Tell the server that is about to start how it is used. Gives the host names to answer to."""
    shared = bool(public_name) or not is_loopback(address)
    if shared and not demo and not WorkspaceSession.of_command().gate.has_accounts():
        raise Refused(OPEN_TO_ALL)
    os.environ[MODE] = "demo" if demo else "shared" if shared else "local"
    return [public_name or ("*" if shared else address), "localhost", "127.0.0.1"]


def is_demo() -> bool:
    return os.environ.get(MODE) == "demo"


def check_exposure(workspace: WorkspaceSession, address: str | None) -> None:
    """For a running server, whose last account may have been removed."""
    exposed = os.environ.get(MODE) == "shared" or not is_loopback(address)
    if exposed and not workspace.gate.has_accounts():
        raise Refused(OPEN_TO_ALL)
