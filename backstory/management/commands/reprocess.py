from argparse import ArgumentParser
from typing import Any

from backstory.hosting import startup
from backstory.management.terminal import BankCommand
from memory.models import Bank
from memory.retain.reprocessing import reprocess


class Command(BankCommand):
    help = "Read the dates, names and facts of a bank's documents again, under its present settings."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--bank", default="default")
        parser.add_argument("--document-id", help="by default, every document")
        parser.add_argument(
            "--recut",
            action="store_true",
            help="cut the text into passages again, and read only what changes",
        )

    def handle(self, *args: Any, bank: str, document_id: str | None, recut: bool, **options: Any) -> None:
        startup.fetch_models(with_reranker=False)
        operation, items = reprocess(Bank.objects.named(bank), document_id, recut, claimed=True)
        self.finish(operation, "Reprocessing", operation.bank.unit_count)
        operation.refresh_from_db()
        self.warn(operation.warnings)
        self.stdout.write(f"Reprocessed {items} item(s) in '{bank}'.")
