import json
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from backstory.calls.checking import validated
from backstory.calls.context import ContextInput, context_reply, context_request
from backstory.management.searching import SCOPE_OPTIONS, add_scope_arguments, load_models
from backstory.management.terminal import BankCommand
from memory.models import Bank
from memory.reading.folders import read_bytes
from memory.reading.text import Unreadable, decode
from recall.context.pipeline import build_context


class Command(BankCommand):
    help = "Print the block for an agent's prompt: the user's profile, and what is relevant to a query."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("words", nargs="*", metavar="QUERY", help="with none, only the profile")
        parser.add_argument("--bank", default="default")
        parser.add_argument(
            "--messages", type=Path, metavar="FILE", help="the latest, or - for standard input"
        )
        parser.add_argument("--max-tokens", type=int, help="for the whole block")
        parser.add_argument("--profile-tokens", type=int, help="the profile's share")
        add_scope_arguments(parser)
        parser.add_argument("--json", action="store_true", help="print the API's reply")

    def handle(self, *args: Any, bank: str, words: list[str], messages: Path | None, **options: Any) -> None:
        given = {name: options[name] for name in ("max_tokens", "profile_tokens", *SCOPE_OPTIONS)}
        given |= {"query": " ".join(words), "messages": messages and text_of(messages)}
        request = context_request(Bank.objects.named(bank), validated(ContextInput, given))
        if words or messages:
            load_models()
        context = build_context(request)
        if options["json"]:
            self.stdout.write(json.dumps(context_reply(request, context), ensure_ascii=False, indent=2))
            return
        self.warn(context.warnings if context.text else [*context.warnings, "There is nothing to tell."])
        self.stdout.write(context.text, ending="\n" if context.text else "")


def text_of(path: Path) -> str:
    try:
        return decode(sys.stdin.buffer.read() if path == Path("-") else read_bytes(path))
    except Unreadable as error:
        raise CommandError(f"{path}: {error}") from None
