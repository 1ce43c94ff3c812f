from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from backstory.auth.keys import revoke
from backstory.management.terminal import BankCommand, printable
from backstory.models import HIGHEST_RATE, PREFIX_LENGTH, ApiKey
from memory import limits


class Command(BankCommand):
    help = "Create, list and revoke API keys."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        create = actions.add_parser("create", help="print a new key, which cannot be shown again")
        create.add_argument("name", nargs="?", default="unnamed", help="to know the key by")
        create.add_argument("--read-only", action="store_true", help="it may not write, delete or export")
        create.add_argument(
            "--bank",
            action="append",
            dest="banks",
            metavar="BANK",
            default=[],
            help="limit it to this bank; may be repeated",
        )
        create.add_argument(
            "--tag",
            action="append",
            dest="tags",
            metavar="TAG",
            default=[],
            help="bind it to this tag, so that it reads and writes nothing else; may be repeated",
        )
        create.add_argument("--requests-per-minute", type=int, metavar="N", help="by default, no limit")
        actions.add_parser("list", help="show each key's prefix, name and limits")
        actions.add_parser("revoke", help="end a key at once").add_argument(
            "prefix", help="as `list` shows it, or the whole key"
        )

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        if action == "create":
            if any(not 0 < len(text) <= 200 for text in (options["name"], *options["banks"])):
                raise CommandError("A key's name and each bank's id have 1 to 200 characters.")
            if (rate := options["requests_per_minute"]) is not None and not 0 < rate <= HIGHEST_RATE:
                raise CommandError(f"--requests-per-minute is from 1 to {HIGHEST_RATE}.")
            if len(tags := options["tags"]) > limits.TAGS or any(not 0 < len(t) <= limits.TAG for t in tags):
                raise CommandError(f"A key has up to {limits.TAGS} tags, of 1 to {limits.TAG} characters.")
            self.stdout.write(
                ApiKey.issue(options["name"], options["read_only"], options["banks"], rate, tags)
            )
        elif action == "revoke":
            if not revoke(ApiKey.objects.filter(prefix=options["prefix"][:PREFIX_LENGTH])):
                raise CommandError("No key in use has that prefix. `backstory keys list` shows them.")
            self.stdout.write("Revoked.")
        else:
            for key in ApiKey.objects.order_by("pk"):
                state = "revoked" if key.revoked_at else "read-only" if key.read_only else "read-write"
                banks = ", ".join(key.banks) or "all banks"
                banks += f"; only {', '.join(key.tags)}" if key.tags else ""
                banks += f"; {key.requests_per_minute} a minute" if key.requests_per_minute else ""
                self.stdout.write(f"{key.prefix}  {state:10}  {printable(f'{key.name} ({banks})')}")
