"""The forms that work without JavaScript: a refused one comes back with what was typed."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.password_validation import validate_password
from django.http import QueryDict

from accounts.models import SignedIn, User
from accounts.services import set_password
from accounts.zones import known_zones
from rules.values import limits
from rules.values.refusals import BadInput


def name_field(*, autofocus: bool = True) -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "username", "autofocus": autofocus})
    return forms.CharField(
        max_length=limits.NAME, widget=widget, help_text="The others at the table see it."
    )


def new_password_field(label: str) -> forms.CharField:
    return forms.CharField(
        label=label,
        strip=False,
        max_length=limits.NAME,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password", "minlength": 8}),
        help_text="At least 8 characters.",
    )


@contextmanager
def showing_refusal(form: forms.Form) -> Iterator[None]:
    """Put a service's refusal beside the field that it names."""
    try:
        yield
    except BadInput as refusal:
        form.add_error(refusal.field, refusal.message)


class SignInForm(AuthenticationForm):
    error_messages: ClassVar = {  # type: ignore[misc]
        "invalid_login": "That name and password don't match. An admin can make you a reset link."
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = "Name"


class NewAccountForm(forms.Form):
    name = name_field()
    password = new_password_field("Password")


class NewPasswordForm(forms.Form):
    """API tokens outlive a password, so whoever sets one is shown theirs."""

    password = new_password_field("New password")
    revoke_tokens = forms.BooleanField(required=False)

    def __init__(self, user: User, data: QueryDict | None) -> None:
        super().__init__(data)
        self.user = user
        self.tokens = [token for token in user.tokens.order_by("-created") if not token.expired]

    def save(self) -> None:
        given = self.cleaned_data
        set_password(self.user, given["password"], revoke_tokens=given["revoke_tokens"])


class ChangePasswordForm(NewPasswordForm):
    current = forms.CharField(
        label="Current password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )
    field_order = ("current", "password")

    def __init__(self, request: SignedIn, data: QueryDict | None) -> None:
        super().__init__(request.user, data)
        self.request = request
        if not request.user.has_usable_password():
            del self.fields["current"]

    def clean_current(self) -> None:
        name, password = self.request.user.name, self.cleaned_data["current"]
        if authenticate(self.request, username=name, password=password) is None:
            raise forms.ValidationError("That is not your current password.")


class ProfileForm(forms.Form):
    name = name_field(autofocus=False)
    zone = forms.ChoiceField(
        label="Time zone",
        required=False,
        choices=lambda: [
            ("", "The same as this device"),
            *((zone, zone.replace("_", " ")) for zone in sorted(known_zones())),
        ],
    )
