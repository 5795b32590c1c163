"""Where the dashboard listens, and a link that leads there."""

import errno
import ipaddress
import os
import re
import socket
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import SplitResult, urlsplit

from cutline import metrics as m

LOOPBACK = "127.0.0.1"
FIRST_PORT = 8501
_PORTS_TRIED = 100
_EVERY_IPV4_ADDRESS = "0.0.0.0"
_EVERY_IPV6_ADDRESS = "::"


@dataclass(frozen=True)
class ServerAddress:
    """The interface and port that the server listens on, and the path `prefix` that it serves under.

    `hosts` are the names under which others may connect; with none, only this machine can.
    """

    listen: str
    port: int
    hosts: tuple[str, ...]
    prefix: str

    @property
    def host(self) -> str:
        """The host in the link. On a loopback address, others come through a proxy, whose own is not known here."""
        return self.listen if _is_loopback(self.listen) else self.hosts[0]

    @property
    def link(self) -> str:
        """The address of the first page."""
        root = f"http://{bracketed(self.host)}:{self.port}/"
        return f"{root}{self.prefix}/" if self.prefix else root


def bracketed(host: str) -> str:
    """A host as a URL writes it, which is in brackets for an IPv6 address."""
    return f"[{host}]" if _is_ipv6(host) else host


def choose_address(
    port: int | None = None, shared: Sequence[str] = (), listen: str | None = None, path: str = ""
) -> ServerAddress:
    """A free address for the server, from the command's options. A host in `shared` may bring the port."""
    hosts_and_ports = [_host_and_port(text) for text in shared]
    prefix = _checked_prefix(path)
    ports = _ports_to_try([port, *(its_port for _, its_port in hosts_and_ports)], is_behind_proxy=bool(listen))
    hosts = tuple(sorted((host for host, _ in hosts_and_ports), key=_is_loopback))  # the link names the first
    interface = _interface(hosts, listen)
    return ServerAddress(listen=interface, port=_first_free_port(interface, ports), hosts=hosts, prefix=prefix)


def _checked_prefix(path: str) -> str:
    prefix = path.strip("/")
    if prefix and not all(re.fullmatch(r"[\w~-][\w.~-]*", part, re.ASCII) for part in prefix.split("/")):
        raise m.InputError(f"“{path}” cannot be a path to serve under. Use letters, digits, hyphens and slashes.")
    return prefix


def _ports_to_try(named: Sequence[int | None], is_behind_proxy: bool) -> Sequence[int]:
    """The one port that is named, or else the usual ones. A proxy expects a fixed port, so it gets only the first."""
    ports = sorted({port for port in named if port})
    if len(ports) > 1:
        raise m.InputError(f"Cutline listens on one port, but both {ports[0]} and {ports[1]} are named. Give one.")
    if ports:
        return ports
    if is_behind_proxy:
        return [FIRST_PORT]
    return range(FIRST_PORT, FIRST_PORT + _PORTS_TRIED)


def _interface(hosts: Sequence[str], listen: str | None) -> str:
    """The address to listen on. It is this machine alone unless there are hosts for others to connect to."""
    if not hosts:
        return LOOPBACK
    if not listen:
        return _EVERY_IPV6_ADDRESS if any(_is_ipv6(host) for host in hosts) else _EVERY_IPV4_ADDRESS
    interface = listen.strip("[]")
    if interface == _EVERY_IPV4_ADDRESS and _is_ipv6(hosts[0]):
        raise m.InputError(f"{hosts[0]} is an IPv6 address, which cannot reach {interface}. Listen on :: instead.")
    return interface


def _is_ipv6(host: str) -> bool:
    return ":" in host


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def _host_and_port(text: str) -> tuple[str, int | None]:
    """The host, in its standard spelling, and any port in what a user typed as this machine's name.

    >>> _host_and_port("http://Stats.example.org:9000/"), _host_and_port("fd00:0::1")
    (('stats.example.org', 9000), ('fd00::1', None))
    """
    if text.lower().startswith("https://"):
        raise m.InputError("Cutline has no encryption of its own. Name the host without https://, also behind a proxy.")
    with suppress(ValueError):
        url = _as_url(text)
        host = _standard_spelling(url.hostname or "")
        if _has_only_host_and_port(url) and _names_one_machine(host) and url.port != 0:
            return host, url.port
    raise m.InputError(f"Others cannot connect to “{text}”. Name this machine as stats.example.org or 192.0.2.7:9000.")


def _as_url(text: str) -> SplitResult:
    if "://" in text:
        return urlsplit(text)
    is_bare_ipv6 = text.count(":") > 1 and "[" not in text and "/" not in text
    return urlsplit(f"//[{text}]" if is_bare_ipv6 else f"//{text}")


def _standard_spelling(host: str) -> str:
    if _is_ipv6(host):
        return str(ipaddress.IPv6Address(host))
    return host.encode("idna").decode()


def _has_only_host_and_port(url: SplitResult) -> bool:
    return url.scheme in ("", "http") and not (url.path.strip("/") or url.query or "@" in url.netloc)


def _names_one_machine(host: str) -> bool:
    return bool(re.fullmatch(r"[\w.:-]+", host)) and host not in (_EVERY_IPV4_ADDRESS, _EVERY_IPV6_ADDRESS)


def _first_free_port(interface: str, ports: Sequence[int]) -> int:
    """The first of these ports that can be listened on."""
    family = socket.AF_INET6 if _is_ipv6(interface) else socket.AF_INET
    for port in ports:
        try:
            with socket.create_server((interface, port), family=family):
                return port
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "No such address"
                raise m.InputError(f"Cannot listen on {interface}: {cause}.") from None
    raise m.InputError(f"Port {ports[0]} is in use, or is not open to this user. Choose another.")
