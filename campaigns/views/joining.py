"""Where an invite link leads."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from accounts.lockout import locked_out
from accounts.models import User
from accounts.views.entry import new_account_page
from campaigns import invites
from campaigns.members import a_role


@login_not_required
@never_cache
def join(request: HttpRequest, code: str) -> HttpResponse:
    if not invites.may_try(request, code):
        return locked_out(request)
    user = request.user
    # People keep the link as their way to the table, long after it has expired.
    if user.is_authenticated and (campaign_id := invites.already_joined(user, code)):
        return redirect("table", campaign_id)
    invite = invites.invite_for(code)

    def accept(joiner: User) -> str:
        return reverse("table", args=(invites.accept_invite(joiner, code).campaign.id,))

    context = {"invite": invite, "role": a_role(invite.role)}
    if not user.is_authenticated:
        return new_account_page(request, "campaigns/join.html", context, accept)
    if request.method == "POST":
        return redirect(accept(user))
    return render(request, "campaigns/join.html", context)
