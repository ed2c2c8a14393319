"""What is true of any untrusted zip: an archive, a folder of notes or a workbook."""

import zipfile
import zlib

BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
"""The others unpack all that they are given at once, whatever size was stated."""
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError),
    *(ValueError, OverflowError, OSError, RuntimeError),
)
