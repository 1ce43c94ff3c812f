import time
from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any
from uuid import uuid4

from django.core.management import BaseCommand, CommandError
from django.db import connections, transaction
from django.utils import timezone

from backstory.observability import health
from backstory.observability.health import Finding
from memory import integrity
from memory.banks import create_or_configure
from memory.db.replica import REPLICA
from memory.models import Bank
from memory.retain.pipeline import retain
from memory.retain.staging import Item
from memory.scope import Scope
from recall.pipeline import recall
from recall.request import RecallRequest

NOTES = ("Our beagle sleeps under the stairs.", "The invoice is due on Friday.", "会议室在三楼。")


class Command(BaseCommand):
    help = "Check the database, models and workers, make a real recall, and say how to fix what is wrong."
    requires_system_checks: Any = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--deep", action="store_true", help="also look for orphans, stale links and wrong counts"
        )
        parser.add_argument("--repair", action="store_true", help="repair what --deep finds")

    def handle(self, *args: Any, deep: bool, repair: bool, **options: Any) -> None:
        failed = 0
        for finding in findings(deep, repair):
            word, style = (
                ("ok", self.style.SUCCESS)
                if finding.ok
                else ("FAIL", self.style.ERROR)
                if finding.serious
                else ("warn", self.style.WARNING)
            )
            self.stdout.write(f"{style(f'{word:4}')}  {finding.part:10}  {finding.detail}")
            if finding.remedy:
                self.stdout.write(f"{'':18}{finding.remedy}")
            failed += not finding.ok and finding.serious
        if failed:
            raise CommandError(f"{failed} check(s) failed.")


def findings(deep: bool, repair: bool) -> Iterator[Finding]:
    for check in (health.check_database, health.check_extensions, health.check_migrations):
        yield (finding := check())
        if not finding.ok and finding.serious:
            return  # the rest need the database
    yield health.check_embeddings(wait=None)
    yield health.check_reranker(wait=None)
    yield health.check_llm()
    yield health.check_workers()
    yield health.check_banks()
    if REPLICA in connections:
        yield health.check_replica()
    if deep or repair:
        yield from check_data(repair)
    yield health.check_disk() or check_recall()


def check_data(repair: bool) -> Iterator[Finding]:
    for problem, count in (integrity.repair() if repair else {}).items():
        yield Finding("data", f"repaired {problem}: {count}")
    remedy = "Delete or restore their documents." if repair else "Run `backstory doctor --repair`."
    found = [
        Finding("data", f"{problem}: {count}", remedy) for problem, count in integrity.problems().items()
    ]
    yield from found or [Finding("data", "no orphan, stale link or wrong count")]


@transaction.atomic
def check_recall() -> Finding:
    """Retains and recalls in a bank that is never committed."""
    name = create_or_configure(f"doctor-{uuid4()}", {"retain_extraction_mode": "chunks"}).external_id
    retain(name, [Item(content=note) for note in NOTES])
    started = time.perf_counter()
    recalled = recall(
        RecallRequest(
            scope=Scope(Bank.objects.named(name)), query="Where does the dog sleep?", now=timezone.now()
        )
    )
    milliseconds = 1000 * (time.perf_counter() - started)
    transaction.set_rollback(True)
    if [memory.text for memory, _ in recalled.results][:1] != [NOTES[0]]:
        return Finding(
            "recall", "a test recall did not find its answer", "Fix what is named above, and see the log."
        )
    if warnings := recalled.report.warnings:
        return Finding(
            "recall",
            " ".join(warnings),
            "It still found its answer. Fix what is named above.",
            serious=False,
        )
    return Finding("recall", f"found its answer in {milliseconds:.0f} ms")
