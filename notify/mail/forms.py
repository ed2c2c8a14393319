from django import forms
from django.contrib.auth import authenticate
from django.http import HttpRequest

from accounts.models import User
from notify.mail.services import LONGEST


class AddressForm(forms.Form):
    address = forms.EmailField(
        label="Your address",
        max_length=LONGEST,
        required=False,
        widget=forms.EmailInput({"autocomplete": "email"}),
        help_text="Nobody else sees it. Leave it empty to get no e-mail.",
    )


class ConfirmForm(forms.Form):
    """An address can reset the password, so a token or a borrowed browser mustn't set one."""

    password = forms.CharField(
        label="Your Tenfold password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password", "autofocus": True}),
    )

    def __init__(self, request: HttpRequest, owner: User) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.request, self.owner = request, owner

    def clean_password(self) -> None:
        if not self.owner.has_usable_password():
            raise forms.ValidationError("This account has no password. Set one under Account.")
        password = self.cleaned_data["password"]
        if authenticate(self.request, username=self.owner.name, password=password) is None:
            raise forms.ValidationError("That is not this account's password.")


class ForgotForm(forms.Form):
    who = forms.CharField(
        label="Your name or e-mail address",
        max_length=LONGEST,
        widget=forms.TextInput({"autocomplete": "username", "autofocus": True}),
    )
