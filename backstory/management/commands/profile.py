from argparse import ArgumentParser
from typing import Any, get_args

from backstory.management.terminal import BankCommand
from memory.curation.profile_lines import Section, set_in_profile
from memory.models import Bank


class Command(BankCommand):
    help = "Put a line of a memory in the profile, or take one out. `context` shows the profile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("action", choices=["add", "remove"], help="what to do with the line")
        parser.add_argument("id", metavar="ID", help="as `context --json` or `recall --json` gives it")
        parser.add_argument(
            "line", nargs="?", default="", metavar="WORDS", help="by default, all of the memory"
        )
        parser.add_argument("--section", choices=get_args(Section))
        parser.add_argument("--bank", default="default")

    def handle(self, *args: Any, bank: str, action: str, line: str, **options: Any) -> None:
        set_in_profile(Bank.objects.named(bank), options["id"], action == "add", line, options["section"])
        self.stdout.write("It is in the profile." if action == "add" else "It is out of the profile.")
