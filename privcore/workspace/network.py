"""Who can reach the dashboard. With no accounts, only this computer may."""

import ipaddress

from privcore.language import constant

MODE = "PRIVCORE_MODE"  # Set by the command for the server: local, shared or demo.
OPEN_TO_ALL = constant(
    "With no accounts, anyone on the network would see every stored row. Run `privcore user add` "
    "first, or use --demo."
)


def is_loopback(address: str | None) -> bool:
    try:
        return address == "localhost" or ipaddress.ip_address(address or "").is_loopback
    except ValueError:
        return False
