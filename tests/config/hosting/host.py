"""The `tenfold` command as a host runs it: in a process of its own, on a data folder of its own."""

import json
import os
import re
import signal
import socket
import subprocess
import sysconfig
from contextlib import contextmanager
from pathlib import Path

import httpx

PATIENCE = 120


class Host:
    def __init__(self, folder, program=None, **settings):
        self.folder = folder
        self.program = program or [Path(sysconfig.get_path("scripts")) / "tenfold"]
        self.env = {**os.environ, "TENFOLD_DATA_DIR": str(folder / "data"), **settings}
        del self.env["DJANGO_ALLOW_ASYNC_UNSAFE"]

    def start(self, *arguments):
        return subprocess.Popen(
            [*self.program, *arguments],
            cwd=self.folder,
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            start_new_session=True,
        )

    def run(self, *arguments, code=0):
        process = self.start(*arguments)
        output, _ = process.communicate(timeout=PATIENCE)
        assert process.returncode == code, output
        assert "Traceback" not in output
        return output

    def token(self, name):
        return {"Authorization": f"Bearer {self.run('adduser', name, '--token').splitlines()[-1]}"}

    @contextmanager
    def serving(self, *arguments):
        with self.start("serve", "--port", "0", *arguments) as process:
            try:
                server = Server(process)
                with server.client:
                    yield server
            finally:
                process.terminate()


def client_for(url):
    return httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False)


@contextmanager
def follow(client, person, table, **headers):
    """The events of the API's stream, as they come."""
    headers = {"Authorization": f"Bearer {person.token}", **headers}
    with client.stream("GET", f"/api/v1/{table.path}stream/", headers=headers) as stream:
        lines = stream.raise_for_status().iter_lines()
        yield (json.loads(line[5:]) for line in lines if line.startswith("data:"))


class Server:
    def __init__(self, process):
        self.process = process
        self.welcome = ""
        while "Ctrl-C" not in self.welcome:
            line = process.stdout.readline()
            assert line, self.welcome
            self.welcome += line
        self.url = re.search(r"http://127\.0\.0\.1:\d+", self.welcome)[0]
        self.client = client_for(self.url)

    def links(self, kind):
        return re.findall(rf"http\S+/{kind}/\S+", self.welcome)

    def stop(self, sign=signal.SIGTERM):
        """Its exit code, and what it has printed since its welcome."""
        self.process.send_signal(sign)
        return self.process.wait(PATIENCE), self.process.stdout.read()

    def kill(self):
        """kill -9, workers and all."""
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def call(self, person, path, body=None, **headers):
        """POST a body to the API, or GET without one."""
        method = "GET" if body is None else "POST"
        headers = {"Authorization": f"Bearer {person.token}", **headers}
        return self.client.request(method, f"/api/v1/{path}", json=body, headers=headers)

    def stream(self, person, table, **headers):
        return follow(self.client, person, table, **headers)

    def connect(self, request):
        """A bare socket that has sent `request`."""
        wire = socket.create_connection(("127.0.0.1", self.client.base_url.port), PATIENCE)
        wire.sendall(request.encode())
        return wire

    def memory(self, kind):
        """In MB, as Linux counts it."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(rf"{kind}:\s+(\d+)", status)[1]) // 1024

    def fill_in(self, url, **form):
        self.client.get(url)
        form["csrfmiddlewaretoken"] = self.client.cookies["csrftoken"]
        return self.client.post(url, data=form, follow_redirects=True)
