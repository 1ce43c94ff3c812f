from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from backstory.calls.checking import validated
from backstory.calls.forgetting import DescriptionInput, ForgetInput, erase, preview_reply
from backstory.management.searching import SCOPE_OPTIONS, add_scope_arguments, load_models
from backstory.management.terminal import BankCommand, printable
from memory.forgetting.expiry import erase_expired
from memory.models import Bank


class Command(BankCommand):
    help = "List the memories that fit a description, or with --erase, erase memories by their ids."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("words", nargs="*", metavar="QUERY", help="a description of what to forget")
        parser.add_argument("--bank", default="default")
        parser.add_argument("--entity", help="a name, an alias or an id")
        add_scope_arguments(parser)
        parser.add_argument("--erase", nargs="+", metavar="ID", help="erase these for good")

    def handle(self, *args: Any, bank: str, words: list[str], **options: Any) -> None:
        found = erase_expired(Bank.objects.named(bank))
        given = {name: options[name] for name in ("entity", *SCOPE_OPTIONS)} | {
            "query": " ".join(words) or None
        }
        if not options["erase"]:
            self.preview(found, validated(DescriptionInput, given))
        elif any(value for name, value in given.items() if name not in ("tags", "tags_match")):
            raise CommandError("--erase takes ids and no description. Nothing was erased.")
        else:
            reply = erase(found, validated(ForgetInput, given | {"memory_ids": options["erase"]}))
            self.warn([f"There is no memory {one}." for one in reply["not_found"]])
            self.stdout.write(f"{reply['message']}.")

    def preview(self, bank: Bank, given: dict[str, Any]) -> None:
        if given.get("query"):
            load_models()
        reply = preview_reply(bank, given)
        for memory in reply["memories"]:
            place = printable(" > ".join(filter(None, [memory["document_id"], memory["heading"]])))[:100]
            text = printable(memory["text"])[:200]
            self.stdout.write(
                f"{memory['id']}  {memory['origin']:13}  {memory['reason']:7}  {text}  [{place}]"
            )
        advice = "Nothing was erased yet. Give ids to --erase." if reply["memories"] else "Nothing fits."
        self.warn([advice, *([] if reply["is_complete"] else ["More fit than are listed."])])
