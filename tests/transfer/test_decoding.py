import pytest

from rules.values.refusals import BadInput
from transfer.decoding import as_text, as_utf8


@pytest.mark.parametrize("name", ["Zoë", "René", "Søren", "Müller", "João", "Þór", "Œil", "O’Neil"])
def test_a_western_name_is_read_from_a_short_file(name):
    assert as_text(f"Name: {name}\nStrength 3".encode("cp1252")) == f"Name: {name}\nStrength 3"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_at_the_end_of_a_long_file_is_read(encoding):
    text = "Law 1\n" * 50_000 + "Zoë Marsh"
    assert as_text(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["", " \n", "A", "{}", "李", "🐉"])
def test_a_tiny_text_is_read(text):
    assert as_text(text.encode()) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32-be"])
def test_a_document_comes_as_utf8_without_its_mark(encoding):
    assert as_utf8('{"name": "Zoë"}'.encode(encoding)) == '{"name": "Zoë"}'.encode()


@pytest.mark.parametrize(
    "data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"a\x81\x98b", b"\xff\xfe\x00", b"Tom\0Law"]
)
def test_what_is_in_no_listed_encoding_is_refused_with_the_way_out(data):
    with pytest.raises(BadInput, match="as UTF-8"):
        as_text(data)
