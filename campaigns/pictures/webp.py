"""What a WebP file says of itself, read without decoding it."""

from collections.abc import Iterator

PIXELS_ONLY = {b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ANIM", b"ANMF"}
MOST_CHUNKS = 2_000


def measure(data: bytes) -> tuple[int, int] | None:
    """Its width and height. None unless it is whole, and holds no metadata."""
    if data[:4] + data[8:12] != b"RIFFWEBP" or _number(data[4:8]) + 8 != len(data):
        return None
    if not set(_chunks(data)) <= PIXELS_ONLY or len(data) < 30:
        return None
    match data[12:16]:
        case b"VP8X":
            return _number(data[24:27]) + 1, _number(data[27:30]) + 1
        case b"VP8 ":
            return _number(data[26:28]) & 0x3FFF, _number(data[28:30]) & 0x3FFF
        case b"VP8L":
            bits = _number(data[21:25])
            return (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1
    return None


def _number(data: bytes) -> int:
    return int.from_bytes(data, "little")


def _chunks(data: bytes) -> Iterator[bytes]:
    """Their names, and an empty one if they don't end with the file."""
    place = 12
    for _ in range(MOST_CHUNKS):
        if place >= len(data):
            break
        yield data[place : place + 4]
        length = _number(data[place + 4 : place + 8])
        place += 8 + length + length % 2
    if place != len(data):
        yield b""
