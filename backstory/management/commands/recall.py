import json
from argparse import ArgumentParser
from typing import Any

from rest_framework.utils.encoders import JSONEncoder

from backstory.api.parsing import validated
from backstory.api.recall import RecallInput, recall_reply, recall_request
from backstory.hosting import startup
from backstory.management.terminal import BankCommand, printable
from backstory.observability import health
from memory.models import Bank
from memory.scope import TAGS_MATCHES
from recall.pipeline import recall
from recall.request import EFFORTS

AS_IN_THE_API = (
    *("limit", "budget", "tags", "tags_match", "trace"),
    *("document_id", "speaker", "role", "metadata", "start_date", "end_date"),
)


class Command(BankCommand):
    help = "Search a bank."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("words", nargs="+", metavar="QUERY")
        parser.add_argument("--bank", default="default")
        parser.add_argument("--limit", type=int, default=10)
        parser.add_argument("--budget", choices=EFFORTS)
        parser.add_argument("--tag", action="append", dest="tags", metavar="TAG", help="may be repeated")
        parser.add_argument("--tags-match", choices=TAGS_MATCHES)
        for flag, name in (("--document-id", "ID"), ("--speaker", "NAME"), ("--role", "ROLE")):
            parser.add_argument(flag, action="append", metavar=name, help="only these; may be repeated")
        parser.add_argument("--metadata", type=json.loads, metavar="JSON", help="only with all these values")
        parser.add_argument("--start-date", help="only what was said from this time, in ISO 8601")
        parser.add_argument("--end-date", help="only what was said before this time")
        parser.add_argument("--json", action="store_true", help="print the API's reply")
        parser.add_argument("--trace", action="store_true", help="print the API's reply, with the trace")

    def handle(self, *args: Any, bank: str, words: list[str], **options: Any) -> None:
        given = {name: options[name] for name in AS_IN_THE_API}
        request = recall_request(
            Bank.objects.named(bank), validated(RecallInput, dict(query=" ".join(words), **given))
        )
        startup.fetch_models(with_reranker=request.wants_reranking)
        health.check_embeddings(wait=None)
        if request.wants_reranking:
            health.check_reranker(wait=None)
        reply = recall_reply(recall(request), include={})
        if options["json"] or options["trace"]:
            self.stdout.write(json.dumps(reply, cls=JSONEncoder, ensure_ascii=False, indent=2))
            return
        self.warn(reply["warnings"] if reply["results"] else [*reply["warnings"], "Nothing was found."])
        for result in reply["results"]:
            day = (result["mentioned_at"] or "timeless")[:10]
            self.stdout.write(f"{result['scores']['final']:.2f}  {day:10}  {printable(result['text'])}")
