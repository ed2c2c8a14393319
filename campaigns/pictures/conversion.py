"""Pillow works in a child process, so that its time, its memory and its crashes are its own."""

import io
import json
import re
import subprocess
import sys
from pathlib import Path

from rules.values.refusals import BadInput
from web.problems import MB, TooLarge

LARGEST_PICTURE = 20 * MB
SECONDS = 60
PROGRAM = Path(__file__).with_name("encoding.py")
TOO_LARGE, UNREADABLE = 3, 4
TAKEN = re.compile(rb"\xff\xd8\xff|\x89PNG\r\n\x1a\n|GIF8[79]a|RIFF....WEBP", re.DOTALL)
OTHERS = {
    "an SVG drawing, which could hold a script": rb".*<svg",
    "an AVIF picture": rb"....ftypavi",
    "a HEIC picture": rb"....ftyp(hei|hev|mif|msf)",
    "a video": rb"....ftyp|\x1aE\xdf\xa3",
    "a PDF": rb"%PDF",
    "a TIFF picture": rb"II\*\x00|MM\x00\*",
    "a BMP picture": rb"BM....\x00\x00",
    "a Photoshop file": rb"8BPS",
    "empty": rb"\Z",
}


def converted(data: bytes) -> dict[str, bytes]:
    """The WebP file of each size."""
    _check_kind(data[:2000])
    try:
        # -P keeps this package's own modules from hiding the standard library's.
        child = subprocess.run(
            [sys.executable, "-P", PROGRAM], input=data, capture_output=True, timeout=SECONDS
        )
    except subprocess.TimeoutExpired:
        raise BadInput(f"That picture took over {SECONDS} s to read. Try a smaller one.") from None
    if child.returncode == TOO_LARGE:
        raise TooLarge(child.stdout.decode())
    if child.returncode == UNREADABLE or child.returncode < 0:
        raise BadInput("That picture is damaged or cut short. Open it and save it again.")
    if child.returncode:
        raise RuntimeError(f"Pillow did not start: {child.stderr.decode(errors='replace')}")
    answer = io.BytesIO(child.stdout)
    files = {size: answer.read(length) for size, length in json.loads(answer.readline()).items()}
    if len(files["full"]) > LARGEST_PICTURE:
        raise TooLarge(f"That picture would be over {LARGEST_PICTURE // MB} MB as it is stored.")
    return files


def _check_kind(head: bytes) -> None:
    if not TAKEN.match(head):
        kinds = (name for name, start in OTHERS.items() if re.match(start, head, re.DOTALL))
        what = next(kinds, "no picture that Tenfold reads")
        raise BadInput(f"That file is {what}. Send a JPEG, PNG, WebP or GIF.")
