"""Where the dashboard listens, and a link that leads there."""

import errno
import ipaddress
import os
import re
import socket
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from cutline import metrics as m

LOOPBACK, FIRST_PORT = "127.0.0.1", 8501


@dataclass(frozen=True)
class Address:
    """`hosts` are the names under which others may connect; with none, only this machine can."""

    listen: str
    port: int
    hosts: tuple[str, ...]
    prefix: str

    @property
    def host(self) -> str:
        """On a loopback address, others come through a proxy, whose own address is not known here."""
        return self.listen if _is_loopback(self.listen) else self.hosts[0]

    @property
    def link(self) -> str:
        return f"http://{bracketed(self.host)}:{self.port}/{self.prefix}{'/' * bool(self.prefix)}"


def bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def address(port: int | None = None, shared: Sequence[str] = (), listen: str | None = None, path: str = "") -> Address:
    """A host in `shared` may bring the port. A proxy expects a fixed one, so with `listen` no other is tried."""
    prefix, named = path.strip("/"), [_host_and_port(text) for text in shared]
    if prefix and not all(re.fullmatch(r"[\w~-][\w.~-]*", part, re.ASCII) for part in prefix.split("/")):
        raise m.InputError(f"“{path}” cannot be a path to serve under. Use letters, digits, hyphens and slashes.")
    ports = sorted({each for each in (port, *(each for _, each in named)) if each})
    if len(ports) > 1:
        raise m.InputError(f"Cutline listens on one port, but both {ports[0]} and {ports[1]} are named. Give one.")
    hosts = tuple(sorted((host for host, _ in named), key=_is_loopback))  # the link names the first
    everywhere = "::" if any(":" in host for host in hosts) else "0.0.0.0"
    where = (listen or everywhere).strip("[]") if hosts else LOOPBACK
    if where == "0.0.0.0" and ":" in hosts[0]:
        raise m.InputError(f"{hosts[0]} is an IPv6 address, which cannot reach {where}. Listen on :: instead.")
    return Address(where, _free(where, ports or range(FIRST_PORT, FIRST_PORT + (1 if listen else 100))), hosts, prefix)


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def _host_and_port(text: str) -> tuple[str, int | None]:
    """
    >>> _host_and_port("http://Stats.example.org:9000/"), _host_and_port("fd00:0::1")
    (('stats.example.org', 9000), ('fd00::1', None))
    """
    if text.lower().startswith("https://"):
        raise m.InputError("Cutline has no encryption of its own. Name the host without https://, also behind a proxy.")
    with suppress(ValueError):
        bare = text.count(":") > 1 and "[" not in text and "/" not in text
        parts = urlsplit(text if "://" in text else f"//{bracketed(text) if bare else text}")
        host = parts.hostname or ""
        host = str(ipaddress.IPv6Address(host)) if ":" in host else host.encode("idna").decode()
        plain = parts.scheme in ("", "http") and not (parts.path.strip("/") or parts.query or "@" in parts.netloc)
        if plain and re.fullmatch(r"[\w.:-]+", host) and host not in ("0.0.0.0", "::") and parts.port != 0:
            return host, parts.port
    raise m.InputError(f"Others cannot connect to “{text}”. Name this machine as stats.example.org or 192.0.2.7:9000.")


def _free(where: str, ports: Sequence[int]) -> int:
    for port in ports:
        try:
            with socket.create_server((where, port), family=socket.AF_INET6 if ":" in where else socket.AF_INET):
                return port
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "No such address"
                raise m.InputError(f"Cannot listen on {where}: {cause}.") from None
    raise m.InputError(f"Port {ports[0]} is in use, or is not open to this user. Choose another.")
