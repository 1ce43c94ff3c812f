#!/usr/bin/env python3
"""Measures the evidence that a context block holds, with no LLM, and its time beside a recall's."""

import argparse
import json
from collections import defaultdict
from statistics import mean
from typing import Any

from local import add_folder_arguments, database, milliseconds
from recall_bench import squeeze


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_folder_arguments(parser)
    parser.add_argument("--set", choices=("beam", "locomo"), default="beam")
    parser.add_argument("--max-tokens", type=int, default=2000)
    args = parser.parse_args()
    with database(args.keep):
        from labelled import Question, public_questions

        from memory.language.tokens import count_tokens
        from memory.models import Bank
        from memory.providers.embedding import embedder
        from memory.scope import Scope
        from recall.context.pipeline import Context, ContextRequest, build_context
        from recall.request import RecallRequest

        def context_for(question: Question) -> Context:
            scope = Scope(Bank.objects.named(question.bank))
            asked = RecallRequest(
                scope=scope, query=question.text, now=question.now, max_tokens=args.max_tokens
            )
            return build_context(ContextRequest(recall=asked))

        embedder().check(wait=None)
        questions = list(public_questions(args.data, args.set))
        figures: dict[str, list[Any]] = defaultdict(list)
        for question in questions:
            context = context_for(question)
            if not question.evidence:
                figures["off topic, with nothing relevant"].append(100 * (not context.relevant))
                continue
            records = list(map(squeeze, context.text.replace("\n  > ", "\n").split("\n- ")))
            found = 100 * mean(label.is_found(records) for label in question.evidence)
            for name, value in (
                ("all", found),
                (question.kind, found),
                ("tokens", count_tokens(context.text)),
            ):
                figures[name].append(value)
        asked = [question for question in questions if question.evidence]
        times = {
            "context_ms": milliseconds(context_for, asked),
            "recall_ms": milliseconds(lambda question: question.ask(max_tokens=args.max_tokens), asked),
        }
    print(json.dumps({name: round(mean(own), 1) for name, own in sorted(figures.items())} | times))


if __name__ == "__main__":
    main()
