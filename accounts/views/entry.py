"""The ways in: a password, a link, or a new account."""

from collections.abc import Callable
from uuid import UUID

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView, LogoutView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from accounts import links, services
from accounts.forms import NewAccountForm, NewPasswordForm, SignInForm, showing_refusal
from accounts.models import Site, User
from rules.values.model import Json
from rules.values.refusals import BadInput, NotAllowed
from web.idempotency import answers_to, note_carried_out
from web.pages import form_key

sign_in = LoginView.as_view(
    template_name="accounts/sign_in.html",
    form_class=SignInForm,
    extra_context={"install": Site.current, "needs_admin": lambda: bool(links.first_run_path())},
)
sign_out = login_not_required(LogoutView.as_view(next_page="sign_in"))


def _enter(request: HttpRequest, user: User) -> None:
    login(request, user, "django.contrib.auth.backends.ModelBackend")


def new_account_page(
    request: HttpRequest,
    template: str,
    context: Json,
    welcome: Callable[[User], str] = lambda user: "/",
    *,
    admin: bool = False,
) -> HttpResponse:
    """One form makes an account and signs in. `welcome` says where to go, or refuses it all."""
    form = NewAccountForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with showing_refusal(form):
            user = services.new_account(**form.cleaned_data, admin=admin)
            key = form_key(request) or ""
            try:
                with transaction.atomic():
                    services.open_account(user)
                    note_carried_out(user.pk, key)
                    go_to = welcome(user)
            except BadInput:
                # The name may be taken by this very form, sent before, whose answer was lost.
                made = User.objects.named(user.name).first()
                repeat = made and answers_to(made.pk, [key]).exists()
                if not (made and repeat and made.check_password(form.cleaned_data["password"])):
                    raise
                user, go_to = made, welcome(made)
            _enter(request, user)
            return redirect(go_to)
    return render(request, template, {**context, "form": form})


@login_not_required
@never_cache
def first_run(request: HttpRequest, code: str) -> HttpResponse:
    links.check_first_run(code)
    return new_account_page(request, "accounts/first_run.html", {}, admin=True)


@login_not_required
def sign_up(request: HttpRequest) -> HttpResponse:
    if not Site.current().open_sign_up:
        raise NotAllowed("Accounts here are made by invite. Ask your GM for a link.")
    return new_account_page(request, "accounts/sign_up.html", {})


@login_not_required
@never_cache
def set_password(request: HttpRequest, user_id: UUID, code: str) -> HttpResponse:
    owner = links.PASSWORD.owner(user_id, code)
    form = NewPasswordForm(owner, request.POST if request.method == "POST" else None)
    if form.is_valid():
        form.save()
        _enter(request, owner)
        return redirect("/")
    return render(request, "accounts/set_password.html", {"form": form, "owner": owner})


@login_not_required
@never_cache
def enter_demo(request: HttpRequest, user_id: UUID, code: str) -> HttpResponse:
    _enter(request, links.DEMO.owner(user_id, code))
    return redirect("/")
