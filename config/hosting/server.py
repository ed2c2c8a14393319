"""Running the application on uvicorn."""

import errno
import gc
import multiprocessing
import os
import signal
import socket
import sys
import threading
from contextlib import suppress
from types import FrameType
from typing import Any

import uvicorn
from django.core.management import CommandError
from django.urls import get_resolver
from uvicorn.supervisors import Multiprocess

from config.hosting.intake.connections import Connection

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
POLL_AMONG_WORKERS = 0.025
GRACE_SECONDS = 3
KEEP_ALIVE_SECONDS = 75
# A roll lets go of the interpreter at each query. Beside a busy thread, Python's usual 5 ms to get
# it back would add up to half a second.
SWITCH_SECONDS = 0.0005


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    # asyncio turns Nagle's delay off only on a socket that names its protocol.
    listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    if os.name == "posix":  # On Windows it would let two servers share the port.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
        listener.listen()
    except OSError as error:
        listener.close()
        if error.errno == errno.EADDRINUSE:
            raise CommandError(
                f"Port {port} is in use. Stop what is on it, or choose another with --port."
            ) from None
        raise CommandError(f"Can't listen on {host}, port {port}: {error.strerror}.") from None
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def run(listener: socket.socket, workers: int) -> None:
    config = uvicorn.Config(
        "config.hosting.server:worker",
        factory=True,
        workers=workers,
        http=Connection,
        lifespan="off",
        ws="none",
        log_level="warning",
        # An address may hold an invite code or a password link.
        access_log=False,
        server_header=False,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=GRACE_SECONDS,
        timeout_worker_healthcheck=30,
    )
    if workers > 1:
        Multiprocess(config, [listener]).run()
        return
    # Once it has stopped, uvicorn raises the signal again. Either one is a clean exit.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def worker() -> Any:
    """The application, as each process loads it after uvicorn has taken over the signals."""
    # A new process has no Django until `config.asgi` sets it up.
    from config.asgi import application  # noqa: I001
    from campaigns.live.hub import hub
    from notify.worker import Worker

    # What is loaded by now lives for good, and needn't be walked by each collection.
    get_resolver().reverse_dict  # noqa: B018
    gc.freeze()
    gc.set_threshold(20_000)
    sys.setswitchinterval(SWITCH_SECONDS)
    notifier = Worker()
    notifier.start()
    if multiprocessing.parent_process():
        hub.poll_seconds = POLL_AMONG_WORKERS
    stop_serving: Any = signal.getsignal(signal.SIGTERM)

    def stop(number: int, frame: FrameType | None) -> None:
        hub.close()
        notifier.stop()
        stop_serving(number, frame)
        # Python would wait for ever on a thread whose answer can no longer be sent. Each move is
        # one transaction, so it is safe to leave in the middle of one.
        deadline = threading.Timer(GRACE_SECONDS + 2, os._exit, [0])
        deadline.daemon = True
        deadline.start()

    for number in STOP_SIGNALS:
        signal.signal(number, stop)
    return application
