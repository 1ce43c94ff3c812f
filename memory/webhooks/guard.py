"""Guards against SSRF: a request that a caller asked for may go only to a public or an allowed address."""

import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from django.conf import settings

from memory.errors import Invalid

NAT64 = ip_network("64:ff9b::/96")


class AddressNotAllowed(Invalid):
    def __init__(self, host: str) -> None:
        super().__init__(
            f"{host} is a private or loopback address. The server's operator can allow it in"
            " BACKSTORY_WEBHOOK_ALLOWED_HOSTS",
            "url",
        )


def unwrapped(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """Returns the IPv4 address that an IPv6 one stands for, or else the address unchanged."""
    if isinstance(address, IPv6Address):
        if address in NAT64:
            return IPv4Address(address.packed[-4:])
        return address.ipv4_mapped or address.sixtofour or address
    return address


def is_public(address: IPv4Address | IPv6Address) -> bool:
    site_local = isinstance(address, IPv6Address) and address.is_site_local
    return address.is_global and not (address.is_multicast or address.is_reserved or site_local)


def is_allowed(host: str, address_text: str) -> bool:
    address = unwrapped(ip_address(address_text))
    for entry in settings.BACKSTORY.webhook_allowed_hosts.replace(",", " ").lower().split():
        with suppress(ValueError):
            if address in ip_network(entry, strict=False):
                return True
        if entry == host:
            return True
    return is_public(address)


def check_url(url: str) -> None:
    """Validates a URL as far as is possible without a DNS lookup. `connect` makes the final check."""
    try:
        parts = urlsplit(url)
        host, _ = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        raise Invalid("Its host or port cannot be read.", "url") from None
    if parts.scheme not in ("http", "https") or not host or not url.isprintable() or " " in url:
        raise Invalid("Expected an http or https URL, with no spaces.", "url")
    if "@" in parts.netloc:
        raise Invalid("Put credentials in http_config.headers, and not in the URL.", "url")
    with suppress(ValueError):  # the host is a name, not an IP address
        if not is_allowed(host, "127.0.0.1" if host == "localhost" else host):
            raise AddressNotAllowed(host)


def resolve(host: str, port: int) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]


def connect(host: str, port: int, timeout: float) -> socket.socket:
    """Opens a socket to one of the host's allowed addresses, or raises AddressNotAllowed.

    The name is resolved once, so the address that was checked is the one that is connected to.
    """
    if not (addresses := [address for address in resolve(host, port) if is_allowed(host, address)]):
        raise AddressNotAllowed(host)
    for address in addresses[:-1]:
        with suppress(OSError):
            return socket.create_connection((address, port), timeout / len(addresses))
    return socket.create_connection((addresses[-1], port), timeout / len(addresses))
