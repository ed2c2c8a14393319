"""One's own name, time zone and password."""

from django.contrib import messages
from django.contrib.auth import logout, update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from accounts import deletion, services
from accounts.forms import ChangePasswordForm, ProfileForm, showing_refusal
from accounts.models import SignedIn
from web.bodies import read_form
from web.pages import done, submission


def profile(request: SignedIn) -> HttpResponse:
    user, sent = request.user, request.POST
    details = ProfileForm(
        sent if "name" in sent else None, initial={"name": user.name, "zone": user.zone}
    )
    password = ChangePasswordForm(request, sent if "password" in sent else None)
    if details.is_valid():
        with showing_refusal(details):
            services.change_profile(user, **details.cleaned_data)
            messages.success(request, "Saved.")
            return redirect("profile")
    if password.is_valid():
        password.save()
        update_session_auth_hash(request, user)
        messages.success(request, "Your password is changed, and other browsers are signed out.")
        return redirect("profile")
    return render(request, "accounts/profile.html", {"details": details, "password": password})


@submission
def delete_own_account(request: SignedIn) -> HttpResponse:
    deletion.delete_own_account(request.user, read_form(request, deletion.Confirmation).confirm)
    logout(request)
    messages.success(request, "Your account is deleted.")
    return done(request, reverse("sign_in"))
