"""The forms that work without JavaScript: a refused one comes back with what was typed."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

from django import forms
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.password_validation import validate_password

from rules import limits
from rules.refusals import BadInput


def name_field() -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "username", "autofocus": True})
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
    password = new_password_field("New password")
