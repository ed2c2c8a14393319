"""The admin's page: everyone's accounts, and who may make one."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from accounts import deletion, links, services
from accounts.models import SignedIn, Site, User
from rules.values.folding import sort_key
from rules.values.model import Json, Model
from web.bodies import read_form
from web.pages import done, public_link, submission


class AccountsQuery(Model):
    reset: UUID | None = None


class AccountStatus(Model):
    is_admin: bool | None = None
    is_active: bool | None = None


class SignUp(Model):
    open: bool


@never_cache
def accounts(request: SignedIn) -> HttpResponse:
    services.require_admin(request.user)
    accounts = sorted(User.objects.all(), key=lambda each: sort_key(each.name))
    context: Json = {"accounts": accounts, "install": Site.current()}
    if reset := read_form(request, AccountsQuery).reset:
        path = links.PASSWORD.path(services.account_for(request.user, reset))
        context |= {"reset": reset, "reset_link": public_link(request, path)}
    return render(request, "accounts/accounts.html", context)


@submission
def change_status(request: SignedIn, user_id: UUID) -> HttpResponse:
    status = read_form(request, AccountStatus).model_dump(exclude_none=True)
    services.change_status(request.user, user_id, **status)
    return done(request, reverse("accounts") if user_id != request.user.id else "/")


@submission
def allow_sign_up(request: SignedIn) -> HttpResponse:
    services.allow_sign_up(request.user, read_form(request, SignUp).open)
    return done(request, reverse("accounts"))


@submission
def delete_account(request: SignedIn, user_id: UUID) -> HttpResponse:
    services.require_admin(request.user)
    deletion.delete_account(
        request.user, user_id, read_form(request, deletion.Confirmation).confirm
    )
    return done(request, reverse("accounts"))
