"""The account's e-mail page, and the pages that its messages lead to."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from accounts.models import SignedIn
from notify.mail import links, services
from notify.mail.forms import AddressForm, ConfirmForm, ForgotForm
from rules.values.refusals import Refusal
from web.bodies import read_form
from web.pages import done, submission


def mail(request: SignedIn) -> HttpResponse:
    now = services.mail_of(request.user)
    sent = request.POST if request.method == "POST" else None
    form = AddressForm(sent, initial={"address": now.address})
    if form.is_valid():
        try:
            now = services.change_mail(request.user, services.MailPatch(**form.cleaned_data))
        except Refusal as refusal:
            form.add_error("address", refusal.message)
        else:
            pending = now.address and not now.confirmed
            messages.success(request, "A link is on its way to you." if pending else "Saved.")
            return redirect("mail")
    return render(request, "notify/mail/account.html", {"form": form, "mail": now})


@submission
def set_reminders(request: SignedIn) -> HttpResponse:
    services.change_mail(request.user, read_form(request, services.MailPatch))
    return done(request)


@login_not_required
@never_cache
def confirm(request: HttpRequest, user_id: UUID, code: str) -> HttpResponse:
    mailbox = links.CONFIRM.mailbox(user_id, code)
    form = ConfirmForm(request, mailbox.user)
    if form.is_valid():
        services.confirm(mailbox)
        messages.success(request, "Your address is confirmed.")
        return redirect("mail")
    return render(request, "notify/mail/confirm.html", {"form": form, "mailbox": mailbox})


# A mail program's own button posts here with no cookie (RFC 8058). A link checker only gets.
@login_not_required
@never_cache
@csrf_exempt
def unsubscribe(request: HttpRequest, user_id: UUID, code: str) -> HttpResponse:
    mailbox = links.UNSUBSCRIBE.mailbox(user_id, code)
    if request.method == "POST":
        services.unsubscribe(mailbox)
    context = {"mailbox": mailbox, "stopped": request.method == "POST" or not mailbox.reminders}
    return render(request, "notify/mail/unsubscribe.html", context)


@login_not_required
def forgot(request: HttpRequest) -> HttpResponse:
    services.require_mail()
    form = ForgotForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        services.ask_for_reset(form.cleaned_data["who"])
        messages.success(request, "If that account has a confirmed address, a link is on its way.")
        return redirect("sign_in")
    return render(request, "notify/mail/forgot.html", {"form": form})


urlpatterns = [
    path("account/mail/", mail, name="mail"),
    path("account/mail/reminders/", set_reminders, name="set_reminders"),
    path("confirm/<uuid:user_id>/<str:code>/", confirm, name="confirm_address"),
    path("unsubscribe/<uuid:user_id>/<str:code>/", unsubscribe, name="unsubscribe"),
    path("forgot/", forgot, name="forgot_password"),
]
