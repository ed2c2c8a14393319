"""Servers on the loopback address that stand for a webhook's receiver and a mail server."""

import email
import email.policy
import json
import re
import socket
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.controller import Controller

from config.hosting.smtp import mail_settings
from notify import worker


def run_jobs():
    """What the worker does at one poll, on this thread."""
    for job in worker.jobs().values():
        while job():
            pass


@contextmanager
def workers(count=1):
    running = [worker.Worker() for _ in range(count)]
    for each in running:
        each.start()
    try:
        yield
    finally:
        for each in running:
            each.stop()
        for each in running:
            each.thread.join()
            for sender in each.threads.values():
                sender.join()


def eventually(check):
    deadline = time.monotonic() + 30
    while not check():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@dataclass
class Call:
    path: str
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


def refusal(status, body):
    """An answer with JSON in it, as Discord refuses a message."""
    return lambda out: out.write(f"HTTP/1.0 {status} No\r\n\r\n{json.dumps(body)}".encode())


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.calls.append(Call(self.path, dict(self.headers), body))
        answer = self.server.answers.pop(0) if self.server.answers else 204
        if callable(answer):
            with suppress(OSError):
                answer(self.wfile)
            return
        status, headers = answer if isinstance(answer, tuple) else (answer, {})
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass


class Receiver(ThreadingHTTPServer):
    """`answers` holds statuses, (status, headers), or functions that write a raw answer."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.calls, self.answers = [], []
        self.url = f"http://127.0.0.1:{self.server_port}/hook/s3cret"

    @property
    def texts(self):
        return [call.json["data"]["event"]["text"] for call in self.calls]


@contextmanager
def receiving(settings):
    settings.PRIVATE_WEBHOOKS = True
    with Receiver() as receiver:
        threading.Thread(target=receiver.serve_forever, args=[0.01]).start()
        try:
            yield receiver
        finally:
            receiver.shutdown()


class MailServer:
    def __init__(self):
        self.received, self.busy = [], False

    async def handle_DATA(self, server, session, envelope):
        if self.busy:
            return "451 Try again later"
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        message.recipients, message.raw = envelope.rcpt_tos, envelope.content
        message.sender = envelope.mail_from
        self.received.append(message)
        return "250 OK"

    def links(self):
        """The paths in the newest message."""
        return re.findall(r"https://table\.example(/\S+)", self.received[-1].get_content())


@contextmanager
def mail_server(settings):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    controller = Controller(MailServer(), hostname="127.0.0.1", port=port, ready_timeout=30)
    controller.start()
    settings.MAIL, settings.PUBLIC_URL = True, "https://table.example"
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    for name, value in mail_settings(f"smtp://127.0.0.1:{port}", "", settings.PUBLIC_URL).items():
        setattr(settings, name, value)
    try:
        yield controller.handler
    finally:
        controller.stop()
