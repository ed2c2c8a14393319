import threading
import time

import uvicorn

from campaigns.live.hub import hub
from config.asgi import application


class LiveServer:
    """The production ASGI application, on a thread of the test's process."""

    def __init__(self, app=application):
        self.app, self.port = app, 0

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def start(self):
        hub.closing = False
        config = uvicorn.Config(
            self.app, port=self.port, log_config=None, lifespan="off", ws="none"
        )
        self.server = uvicorn.Server(config)
        self.thread = threading.Thread(target=self.server.run, daemon=True)
        self.thread.start()
        while not self.server.started:
            assert self.thread.is_alive()
            time.sleep(0.01)
        self.port = self.server.servers[0].sockets[0].getsockname()[1]

    def stop(self):
        hub.close()
        self.server.should_exit = True
        self.thread.join()
        if hub.watcher:
            hub.watcher.join()
