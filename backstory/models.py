import hashlib
import secrets
from collections.abc import Sequence

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

PREFIX_LENGTH = 12
HIGHEST_RATE = 1_000_000
RATE = [MinValueValidator(1), MaxValueValidator(HIGHEST_RATE)]


def digest(secret: str) -> str:
    """Hashes a key. It is 256 random bits, so a slow hash would add nothing but time to every request."""
    return hashlib.sha256(secret.encode()).hexdigest()


class ApiKey(models.Model):
    name = models.CharField(max_length=200)
    prefix = models.CharField(max_length=PREFIX_LENGTH, unique=True, editable=False)
    sha256 = models.CharField(max_length=64, unique=True, editable=False)
    read_only = models.BooleanField(default=False)
    banks = ArrayField(models.CharField(max_length=200), default=list, blank=True)  # none is every bank
    tags = ArrayField(models.TextField(), default=list, db_default=[], blank=True)  # that it is bound to
    requests_per_minute = models.PositiveIntegerField(
        null=True, blank=True, validators=RATE
    )  # None is no limit
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    revoked_at = models.DateTimeField(null=True, blank=True, editable=False)

    class Meta:
        db_table = "api_keys"
        verbose_name = _("API key")
        verbose_name_plural = _("API keys")

    def __str__(self) -> str:
        return f"{self.name} ({self.prefix})"

    @classmethod
    def issue(
        cls,
        name: str,
        read_only: bool = False,
        banks: Sequence[str] = (),
        rate: int | None = None,
        tags: Sequence[str] = (),
    ) -> str:
        key = cls(
            name=name, read_only=read_only, banks=list(banks), requests_per_minute=rate, tags=list(tags)
        )
        secret = key.new_secret()
        key.save()
        return secret

    def new_secret(self) -> str:
        """Gives the key a new secret and returns it.

        Only its hash is kept, so this is the one chance to show it.
        """
        secret = f"bk_{secrets.token_hex(32)}"
        self.prefix, self.sha256 = secret[:PREFIX_LENGTH], digest(secret)
        return secret


class Rate(models.Model):
    name = models.TextField(primary_key=True)
    spent_until = models.DateTimeField()

    class Meta:
        db_table = "rates"

    def __str__(self) -> str:
        return self.name


class Role(models.IntegerChoices):
    """Each has the rights of the one before. An operator can issue keys, so could do the rest anyway."""

    VIEWER = 1, _("Viewer")
    CURATOR = 2, _("Curator")
    OPERATOR = 3, _("Operator")


class Grant(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="grants")
    role = models.PositiveSmallIntegerField(_("role"), choices=Role)
    banks = ArrayField(models.CharField(max_length=200), default=list, blank=True)  # none is every bank

    class Meta:
        db_table = "grants"
        verbose_name = _("role")
        verbose_name_plural = _("roles")

    def __str__(self) -> str:
        return f"{self.get_role_display()} ({', '.join(self.banks) or _('Every bank')})"


class Submission(models.Model):
    """A form that a person has sent, so that a second click or a reload does not send it again."""

    digest = models.CharField(max_length=64, primary_key=True)
    outcome = models.TextField(blank=True)  # the path that it led to; empty while it is being carried out
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "submissions"

    def __str__(self) -> str:
        return self.digest
