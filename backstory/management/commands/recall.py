import json
from argparse import ArgumentParser
from typing import Any

from rest_framework.utils.encoders import JSONEncoder

from backstory.calls.checking import validated
from backstory.calls.recall import RecallInput, recall_reply, recall_request
from backstory.management.searching import SCOPE_OPTIONS, add_scope_arguments, load_models
from backstory.management.terminal import BankCommand, printable
from memory.models import Bank
from recall.pipeline import recall
from recall.request import EFFORTS


class Command(BankCommand):
    help = "Search a bank."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("words", nargs="+", metavar="QUERY", help="what to look for")
        parser.add_argument("--bank", default="default")
        parser.add_argument("--limit", type=int, default=10)
        parser.add_argument("--budget", choices=EFFORTS)
        add_scope_arguments(parser)
        parser.add_argument("--json", action="store_true", help="print the API's reply")
        parser.add_argument("--trace", action="store_true", help="print the API's reply, with the trace")

    def handle(self, *args: Any, bank: str, words: list[str], **options: Any) -> None:
        given = {name: options[name] for name in ("limit", "budget", "trace", *SCOPE_OPTIONS)}
        request = recall_request(
            Bank.objects.named(bank), validated(RecallInput, dict(query=" ".join(words), **given))
        )
        load_models(with_reranker=request.wants_reranking)
        reply = recall_reply(recall(request), include={})
        if options["json"] or options["trace"]:
            self.stdout.write(json.dumps(reply, cls=JSONEncoder, ensure_ascii=False, indent=2))
            return
        self.warn(reply["warnings"] if reply["results"] else [*reply["warnings"], "Nothing was found."])
        for result in reply["results"]:
            day = (result["mentioned_at"] or "timeless")[:10]
            self.stdout.write(f"{result['scores']['final']:.2f}  {day:10}  {printable(result['text'])}")
