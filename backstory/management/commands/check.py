from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from django.core.management.commands import check

from backstory import check_files, saved_checks
from backstory.calls.checks import run_case
from backstory.management.searching import load_models
from backstory.management.terminal import BankCommand, printable
from backstory.observability import health
from memory.models import Bank, SavedCheck

SYSTEM_ONLY_OPTIONS = ("system_only", "deploy", "tags", "list_tags", "databases")


class Command(check.Command):
    help = (
        "Run Django's system checks, then the checks that were saved in the browser, and exit with 1 if"
        " either fails. With an app label, --deploy, --tag, --database or --list-tags, the saved checks"
        " run only if --bank is given. Given YAML or JSON files, run the cases in those instead."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        saved = parser.add_mutually_exclusive_group()
        saved.add_argument(
            "--bank",
            help="whose checks to run; by default, every bank that has some, or for a file, `default`",
        )
        saved.add_argument(
            "--system-only", action="store_true", help="leave out the saved checks, which need the database"
        )

    def handle(self, *app_labels: Any, **options: Any) -> None:
        given = {name: value for name, value in options.items() if value is not None}
        if any(label.lower().endswith(check_files.SUFFIXES) for label in app_labels):
            FileChecks().execute(*app_labels, **given)
            return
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
        SavedChecks().execute(**given)


class Checks(BankCommand):
    ran = missed = 0

    def report(self, passed: bool, asked: str, how: str) -> None:
        word = self.style.SUCCESS("ok  ") if passed else self.style.ERROR("MISS")
        self.stdout.write(f"{word}  {printable(asked)[:250]}" + f"  ({printable(how)})" * bool(how))
        self.ran, self.missed = self.ran + 1, self.missed + (not passed)

    def conclude(self) -> None:
        if self.missed:
            raise CommandError(f"{self.missed} of {self.ran} check(s) missed.")
        self.stdout.write(f"All {self.ran} check(s) passed.")


class SavedChecks(Checks):
    def handle(self, *args: Any, **options: Any) -> None:
        having = Bank.objects.filter(pk__in=SavedCheck.objects.values("bank")).order_by("external_id")
        banks = [Bank.objects.named(options["bank"])] if "bank" in options else having
        if not (checks := [check for bank in banks for check in saved_checks.checks_of(bank)]):
            self.stdout.write("No checks are saved. Open a result in the explorer to save one.")
            return
        load_models(with_reranker=any(map(wants_reranking, checks)))
        for saved in checks:
            self.warn(saved_checks.run(saved))
            self.report(
                saved.passed, f"{saved.bank}: {saved_checks.asked_by(saved)}", saved_checks.how_it_went(saved)
            )
        self.conclude()


def wants_reranking(saved: SavedCheck) -> bool:
    return bool(saved.request.get("rerank")) or "reranker" in (saved.request.get("min_scores") or ())


class FileChecks(Checks):
    def handle(self, *paths: str, bank: str = "default", **options: Any) -> None:
        cases = [case for path in paths for case in check_files.read_cases(Path(path))]
        load_models(with_reranker=any(case.get("rerank") for case in cases))
        for case in cases:
            outcome = run_case(Bank.objects.named(Bank.objects.own_id(case.get("bank", bank))), case)
            self.warn(outcome.warnings)
            self.report(not outcome.faults, outcome.query or "[the profile]", "; ".join(outcome.faults))
        self.conclude()
