import os
import re
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

from tests.config.hosting.host import Host

pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).parents[2]


def test_the_wheel_serves_the_demo_away_from_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=CHECKOUT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
    # -S skips the .pth file that points at the checkout, and keeps only the dependencies.
    program = [sys.executable, "-S", "-c", "from config.cli import main; main()"]
    path = os.pathsep.join([str(tmp_path / "installed"), sysconfig.get_path("purelib")])
    with Host(tmp_path, program, PYTHONPATH=path).serving("--demo") as server:
        home = server.client.get(server.links("demo")[0], follow_redirects=True)
        assert "Hello, Morgan" in home.text
        pages = {"/api/v1/docs/", "/api/v1/schema/", *re.findall(r'href="(/[^"#]*)', home.text)}
        answers = (server.client.get(page, follow_redirects=True) for page in pages)
        texts = [answer.raise_for_status().text for answer in answers]
        files = set(re.findall(r'"(/static/[^"]+)"', "".join(texts)))
        assert "/static/web/base.css" in files
        for file in files:
            server.client.get(file).raise_for_status()
        # A forecast's child process has to find the installed code too.
        campaigns = re.findall(r'href="(/campaigns/[\w-]{36}/)', home.text)
        form = {"_foes": "Goblin", "party": "true"}
        form["csrfmiddlewaretoken"] = server.client.cookies["csrftoken"]
        forecasts = (server.client.post(f"{each}forecast/", data=form) for each in campaigns)
        assert any("The party wins" in each.text for each in forecasts)
