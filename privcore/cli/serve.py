"""`privcore` with no command: serve the dashboard."""

import argparse
import os
import signal
import socket
import subprocess
import sys
import threading
import time
import webbrowser

from privcore.api.serving import prepare_server
from privcore.errors import BadInput
from privcore.language import Language, tr
from privcore.resources import APP_FOLDER

_LOOPBACK = "127.0.0.1"
_PORTS = range(8501, 8601)


def register(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=int, metavar="N", help=tr("default: the first free from 8501")
    )
    parser.add_argument("--headless", action="store_true", help=tr("do not open a browser"))
    parser.add_argument(
        "--address", "--host", default=_LOOPBACK, help=tr("needs accounts or --demo")
    )
    parser.add_argument(
        "--public-name", metavar="NAME", help=tr("the host name that a proxy serves")
    )
    parser.add_argument(
        "--demo", action="store_true", help=tr("a throwaway workspace for each visitor")
    )
    parser.set_defaults(run=_serve)


def _serve(args: argparse.Namespace) -> int:
    names = prepare_server(args.address, args.public_name, demo=args.demo)
    port = _free_port(args.address, args.port)
    command = [
        *(sys.executable, "-P", "-m", "streamlit", "run", str(APP_FOLDER / "app.py")),
        # Flags outrank the user's own Streamlit settings and environment.
        f"--server.address={args.address}",
        *(f"--server.allowedHosts={name}" for name in names),
        f"--server.port={port}",
        "--server.headless=true",
        "--browser.gatherUsageStats=false",
    ]
    if args.headless and os.name == "posix":
        os.execv(sys.executable, command)  # So that a signal to this process stops the server.
    return _run(command, None if args.headless else port, vars(args).get("lang"))


def _run(command: list[str], browser_port: int | None, language: Language | None) -> int:
    with subprocess.Popen(command) as server:
        signal.signal(signal.SIGTERM, lambda *_: server.terminate())
        if browser_port:
            threading.Thread(
                target=_open_browser, args=(browser_port, language), daemon=True
            ).start()
        return server.wait()


def _free_port(address: str, wanted: int | None) -> int:
    if wanted is not None and not 0 < wanted < 65536:
        raise BadInput(tr("The port must be between 1 and 65535."))
    for port in _PORTS if wanted is None else [wanted]:
        try:
            family = socket.AF_INET6 if ":" in address else socket.AF_INET
            socket.create_server((address, port), family=family).close()
        except OSError:
            continue
        return port
    raise BadInput(
        tr(
            "Cannot listen on {address}, port {port}. Choose another address or port.",
            address=address,
            port=port,
        )
    )


def _open_browser(port: int, language: Language | None) -> None:
    query = f"/?lang={language}" if language else ""
    for _ in range(300):
        with socket.socket() as probe:
            if probe.connect_ex((_LOOPBACK, port)) == 0:
                webbrowser.open(f"http://{_LOOPBACK}:{port}{query}")
                return
        time.sleep(0.1)
