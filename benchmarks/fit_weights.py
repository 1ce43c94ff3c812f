#!/usr/bin/env python3
"""Fits the weights of the normalised sum, and shows how well they hold on data that they did not see."""

import argparse
import json

import numpy as np
from local import SETS, add_folder_arguments, database
from scipy.optimize import minimize
from scipy.special import logsumexp

FOLDS = 5
SHRINKAGE = 1e-4


class Example:
    """One question's candidates: their signals, their texts, and which are evidence."""

    def __init__(self, question, names):
        from recall_bench import squeeze

        from recall.ranking.signals import all_signals

        recalled = question.ask(trace=True)
        signals = all_signals(recalled.evidence)
        self.question = question
        self.texts = [recalled.memories[unit].text for unit in signals]
        self.signals = np.array([[own[name] for name in names] for own in signals.values()])
        wanted = {squeeze(f"{turn['speaker']}: {turn['text']}") for turn in question.evidence}
        self.share = np.array([squeeze(text) in wanted for text in self.texts]) / len(wanted)

    def found(self, weights):
        return self.question.found(self.texts[i] for i in np.argsort(-self.signals @ weights)[:150])


def fit(examples, start):
    """Fits the weights so that evidence beats what is not evidence. Every set counts the same."""
    sizes = {name: sum(e.question.set == name for e in examples) for name in SETS}

    def loss(weights):
        total, slope = SHRINKAGE * weights @ weights, 2 * SHRINKAGE * weights
        for example in examples:
            points, good = example.signals @ weights, example.share > 0
            rest = logsumexp(points[~good])
            behind, share = rest - points[good], example.share[good] / sizes[example.question.set]
            typical = np.exp(points[~good] - rest) @ example.signals[~good]
            total += share @ np.logaddexp(0, behind)
            slope += (share / (1 + np.exp(-behind))) @ (typical - example.signals[good])
        return total, slope

    return minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 25}).x


def held_out(examples, start, group_of):
    groups = [group_of(example.question) for example in examples]
    fitted = {
        out: fit([e for e, g in zip(examples, groups, strict=True) if g != out], start) for out in set(groups)
    }
    return [example.found(fitted[group]) for example, group in zip(examples, groups, strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_folder_arguments(parser)
    args = parser.parse_args()
    with database(args.keep):
        from labelled import by_set, load_questions, row

        from recall.ranking.fusion import WEIGHTS

        questions = load_questions(args.data)
        examples = [Example(question, WEIGHTS) for question in questions]
    shipped = np.array(list(WEIGHTS.values()))
    fitted = fit(examples, shipped)
    banks = list(dict.fromkeys(question.bank for question in questions))
    rows = {
        "Shipped weights": [example.found(shipped) for example in examples],
        "Fitted to everything": [example.found(fitted) for example in examples],
        "Fitted without the bank asked": held_out(examples, fitted, lambda q: banks.index(q.bank) % FOLDS),
        "Fitted without the set asked": held_out(examples, fitted, lambda q: q.set),
    }
    print(json.dumps(dict(zip(WEIGHTS, fitted.round(2).tolist(), strict=True))))
    for label, found in rows.items():
        print(row(label, by_set(questions, found)))


if __name__ == "__main__":
    main()
