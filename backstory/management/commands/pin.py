from argparse import ArgumentParser
from typing import Any

from backstory.management.terminal import BankCommand
from memory.curation.pins import set_pinned
from memory.models import Bank


class Command(BankCommand):
    help = "Pin memories, so that every context of their scope has them."
    pins = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("ids", nargs="+", metavar="ID", help="as `recall --json` gives them")
        parser.add_argument("--bank", default="default")

    def handle(self, *args: Any, bank: str, ids: list[str], **options: Any) -> None:
        with Bank.objects.named(bank).locked() as found:
            for memory_id in ids:
                set_pinned(found, memory_id, self.pins)
        self.stdout.write(f"{'Pinned' if self.pins else 'Unpinned'} {len(ids)}.")
