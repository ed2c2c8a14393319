"""What differs between the Pythons that Tenfold runs on, and no single run would show."""

import ast
import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{[\d,]+\})\+")


def test_no_pattern_repeats_a_group_possessively():
    """Before 3.11.5, as on Debian 12, `(?:ab)*+` matches wrongly. Write `(?>(?:ab)*)`."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    apps = project["tool"]["importlinter"]["root_packages"]
    texts = [
        node.value
        for app in apps
        for path in (ROOT / app).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    assert any("(?>" in text for text in texts)
    assert [text for text in texts if POSSESSIVE_GROUP.search(text)] == []
