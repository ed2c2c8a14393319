"""Which addresses a webhook may reach. A GM chooses its URL, and the server makes the call."""

import ipaddress
import re
import socket
from ipaddress import IPv4Address, IPv6Address, IPv6Network

import httpx
from django.conf import settings

from rules.values.refusals import BadInput

Address = IPv4Address | IPv6Address

GLOBAL_UNICAST = IPv6Network("2000::/3")
NAT64 = IPv6Network("64:ff9b::/96")
HOST_NAME = re.compile(rb"([a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?")
NOT_PUBLIC = (
    "That is not a public address. "
    "Whoever runs this server can allow private ones with TENFOLD_PRIVATE_WEBHOOKS=on."
)


def read_url(text: str) -> httpx.URL:
    """Refuse what is wrong on its face. A name is looked up only when there is a call to make."""
    try:
        url = httpx.URL(text)
        host = url.host
    except (httpx.InvalidURL, ValueError):
        raise BadInput("That is not a URL.", field="url") from None
    literal = _literal(host)
    if url.scheme not in ("http", "https"):
        raise BadInput("A webhook's URL starts with https:// or http://.", field="url")
    if not (literal or HOST_NAME.fullmatch(url.raw_host)):
        raise BadInput("That URL names no host.", field="url")
    if url.port is not None and not 0 < url.port < 65536:
        raise BadInput("A port is a number from 1 to 65535.", field="url")
    if url.userinfo:
        raise BadInput("A webhook's URL can't hold a name and password.", field="url")
    if literal:
        _require_allowed(literal)
    return url


def _literal(host: str) -> Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def resolve(host: str) -> list[str]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(each[4][0]) for each in found))


def checked_addresses(url: httpx.URL) -> list[str]:
    """Connect to one of these, never to the name, whose next answer may be another."""
    addresses = [url.host] if _literal(url.host) else resolve(url.raw_host.decode())
    for each in addresses:
        _require_allowed(ipaddress.ip_address(each))
    return addresses


def _require_allowed(address: Address) -> None:
    address = _carried(address)
    # Cloud hosts hand out their credentials on a link-local address.
    if address.is_link_local or address.is_multicast or address.is_unspecified:
        raise BadInput("No webhook may use a link-local, multicast or zero address.", field="url")
    public = address.is_global and (address.version == 4 or address in GLOBAL_UNICAST)
    if not (public or settings.PRIVATE_WEBHOOKS):
        raise BadInput(NOT_PUBLIC, field="url")


def _carried(address: Address) -> Address:
    """The IPv4 address that an IPv6 one stands for, if it does."""
    if isinstance(address, IPv4Address):
        return address
    if address in NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address
