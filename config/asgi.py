"""Pages and the API run as WSGI on a few threads. Only waiting for events is asynchronous."""

import os
from typing import Any

from a2wsgi import WSGIMiddleware
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
wsgi: Any = get_wsgi_application()

from campaigns.live.asgi import EventStreamMiddleware  # noqa: E402 (it needs the apps loaded)
from config.hosting.body_buffer import BodyBuffer  # noqa: E402

pages: Any = WSGIMiddleware(wsgi, workers=4)
application = BodyBuffer(EventStreamMiddleware(pages))
