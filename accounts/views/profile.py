"""One's own name, time zone and password."""

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import redirect, render

from accounts import services
from accounts.forms import ChangePasswordForm, ProfileForm, showing_refusal
from accounts.models import SignedIn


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
        services.set_password(user, password.cleaned_data["password"])
        update_session_auth_hash(request, user)
        messages.success(request, "Your password is changed, and other browsers are signed out.")
        return redirect("profile")
    return render(request, "accounts/profile.html", {"details": details, "password": password})
