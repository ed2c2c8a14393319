"""An open tab's count, pushes, and the home screen."""

from django.contrib.sessions.models import Session

from notify.models import PushSubscription
from tests.notify.push_service import Device
from tests.standing.routes import ANYONE, AUTHOR, SIGNED_IN, Deed

ONLY_IN_A_BROWSER = {
    "It is about one browser. A program follows `inbox/`.": (
        "notifications start_push stop_push test_push manifest icon service_worker"
    )
}


def readings():
    return [
        Deed(SIGNED_IN, "GET inbox", "GET waiting"),
        Deed(SIGNED_IN, page="GET notifications"),
        Deed(ANYONE, page="GET manifest"),
        Deed(ANYONE, page="GET service_worker"),
        Deed(ANYONE, page="GET icon", ids={"icon": "badge"}),
    ]


def doings(world):
    player, form = world.table.player, Device("https://push.example/1").form
    session = Session.objects.get(pk=player.browser.session.session_key)
    PushSubscription.objects.get_or_create(user=player.user, session=session, defaults=form)
    return [
        # It is refused without HTTPS. `tests/notify/push` has it with.
        Deed(set(), page="POST start_push", form=form),
        Deed(SIGNED_IN, page="POST stop_push"),
        Deed(AUTHOR, page="POST test_push", of_an_account=True),
    ]
