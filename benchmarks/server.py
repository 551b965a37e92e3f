"""A dashboard on a free port of loopback, for benchmarks and tests that use a browser."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

DASHBOARD = (sys.executable, "-m", "privcore", "--headless", "--port")


@contextmanager
def listening(command: Sequence[str], cwd: Path | None = None) -> Iterator[str]:
    """Run a command whose last word is the flag for its port. Gives the address."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = subprocess.Popen([*command, str(port)], cwd=cwd)
    try:
        for _ in range(600):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0 or server.poll() is not None:
                    break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.terminate()
        server.wait(30)
