"""The login form of the pages and of the admin."""

from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm
from django.utils.translation import gettext as _

from backstory.auth import rate_limits
from backstory.models import digest
from memory.errors import TooMany

TRIES_PER_MINUTE = 10


class LoginForm(AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        address = self.request and self.request.META.get("REMOTE_ADDR")
        name = digest(
            f"{address} {self.cleaned_data.get('username')}"
        )  # people type passwords there by mistake
        try:
            rate_limits.spend(f"login {name}", TRIES_PER_MINUTE, _("Too many tries. Wait a minute."))
        except TooMany as error:
            raise forms.ValidationError(str(error)) from None
        return super().clean()
