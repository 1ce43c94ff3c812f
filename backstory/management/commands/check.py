from typing import Any

from django.core.management import CommandError, CommandParser
from django.core.management.commands import check

from backstory import saved_checks
from backstory.hosting import startup
from backstory.management.terminal import BankCommand, printable
from backstory.observability import health
from memory.models import Bank, SavedCheck

SYSTEM_ONLY_OPTIONS = ("system_only", "deploy", "tags", "list_tags", "databases")


class Command(check.Command):
    help = (
        "Run Django's system checks, then the recall checks that were saved in the explorer, and exit"
        " with 1 if either fails. With an app label, --deploy, --tag, --database or --list-tags, the"
        " saved checks run only if --bank is given."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        saved = parser.add_mutually_exclusive_group()
        saved.add_argument("--bank", help="whose saved checks to run; by default, every bank that has some")
        saved.add_argument(
            "--system-only", action="store_true", help="leave out the saved checks, which need the database"
        )

    def handle(self, *app_labels: Any, **options: Any) -> None:
        super().handle(*app_labels, **options)
        system_only = app_labels or any(options[name] for name in SYSTEM_ONLY_OPTIONS)
        if system_only and options["bank"] is None:
            return
        # A script takes 0 to mean that every saved check passed, so they are never skipped in silence.
        if not (database := health.check_database()).ok:
            raise CommandError(
                f"The saved checks did not run. database: {database.detail}\n{database.remedy}\n"
                "`backstory check --system-only` runs Django's checks alone."
            )
        SavedChecks().execute(**{name: value for name, value in options.items() if value is not None})


class SavedChecks(BankCommand):
    def handle(self, *args: Any, **options: Any) -> None:
        having = Bank.objects.filter(pk__in=SavedCheck.objects.values("bank")).order_by("external_id")
        banks = [Bank.objects.named(options["bank"])] if "bank" in options else having
        if not (checks := [check for bank in banks for check in saved_checks.checks_of(bank)]):
            self.stdout.write("No checks are saved. Open a result in the explorer to save one.")
            return
        startup.fetch_models()
        health.check_embeddings(wait=None)
        health.check_reranker(wait=None)
        for saved in checks:
            self.warn(saved_checks.run(saved))
            word = self.style.SUCCESS("ok  ") if saved.passed else self.style.ERROR("MISS")
            missing = "not returned" if saved.passage_id else "its text is gone; remove it under Saved checks"
            rank = f"rank {saved.rank}" if saved.rank else missing
            wanted = f", wanted in the first {saved.within}" if saved.within and not saved.passed else ""
            asked = printable(f"{saved.bank}: {saved.request.get('query', '[erased]')[:200]}")
            self.stdout.write(f"{word}  {asked}  ({rank}{wanted})")
        if missed := sum(not saved.passed for saved in checks):
            raise CommandError(f"{missed} of {len(checks)} check(s) missed.")
        self.stdout.write(f"All {len(checks)} check(s) passed.")
