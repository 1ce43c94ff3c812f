from argparse import ArgumentParser
from typing import Any

from backstory.hosting import startup
from backstory.management.terminal import BankCommand, printable
from memory.models import Bank
from memory.providers.embedding import embedder
from memory.units import reembedding


class Command(BankCommand):
    help = "Move banks to the embedding model that is set now. If it is stopped, run it again to go on."

    def add_arguments(self, parser: ArgumentParser) -> None:
        which = parser.add_mutually_exclusive_group()
        which.add_argument("--bank", default="default")
        which.add_argument("--all", action="store_true", help="every bank")

    def handle(self, *args: Any, bank: str, **options: Any) -> None:
        startup.fetch_models(with_reranker=False)
        for one in Bank.objects.order_by("pk") if options["all"] else [Bank.objects.named(bank)]:
            name = printable(str(one))
            if operation := reembedding.begin(one, claimed=True):
                self.finish(operation, f"Embedding {name}", reembedding.left_to_do(one).count())
                self.stdout.write(f"Moved '{name}' from {one.embedding_model} to {embedder().name}.")
            else:
                self.stdout.write(f"'{name}' is on {embedder().name} already.")
