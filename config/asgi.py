"""Pages and the API run as WSGI on a few threads. Only waiting for events is asynchronous."""

import os
from typing import Any

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
wsgi: Any = get_wsgi_application()

from campaigns.live.asgi import EventStreamMiddleware  # noqa: E402 (it needs the apps loaded)
from config.hosting.intake.buffering import Buffering  # noqa: E402
from config.hosting.intake.pools import ThreadPools  # noqa: E402
from config.hosting.intake.proxy import BehindTls  # noqa: E402

application = BehindTls(EventStreamMiddleware(Buffering(ThreadPools(wsgi))))
