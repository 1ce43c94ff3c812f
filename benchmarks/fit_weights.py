#!/usr/bin/env python3
"""Fits every constant of the ranking into recall/ranking/fitted.json, and prints cross-validated figures."""

import argparse
import json
import re
from dataclasses import asdict
from typing import Any

from local import add_folder_arguments, database


def as_json(constants: dict[str, Any]) -> str:
    """Rounds to four digits, and puts each list on one line."""
    rounded = json.loads(json.dumps(constants), parse_float=lambda text: float(f"{float(text):.4g}"))
    return re.sub(r"\[[^]]*]", lambda found: "".join(found[0].split()), json.dumps(rounded, indent=2)) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_folder_arguments(parser)
    parser.add_argument("--without", metavar="SET", help="only write a fit that has not seen this set")
    args = parser.parse_args()
    with database(args.keep):
        from fitting.blocks import block_figures
        from fitting.examples import FOR_A_BLOCK, example_of
        from fitting.figures import figures_of
        from fitting.procedure import fit, fit_with_folds
        from next_messages import load_questions

        from recall.ranking.fitted import PATH

        questions = load_questions(args.data)
        examples = list(map(example_of, questions))
        if args.without:
            unseen = fit([one for one in examples if one.question.set != args.without])
            PATH.write_text(as_json(asdict(unseen)), encoding="utf-8")
            return
        shipped, held_out = fit_with_folds(examples)
        PATH.write_text(as_json(asdict(shipped)), encoding="utf-8")
        ranked = (
            (one, one.ranked(held_out[one.question.bank]))
            for one in examples
            if one.question.set not in FOR_A_BLOCK
        )
        for name, values in figures_of(ranked).items():
            print(f"{name}: {' / '.join(map(str, values))}", flush=True)
        for name, value in block_figures(args.data, questions, held_out, shipped).items():
            print(f"{name}: {value}")


if __name__ == "__main__":
    main()
