"""Holds sentences on unrelated subjects, to check an export and to see how a model scores unrelated texts."""

import numpy as np
from numpy.typing import NDArray

PROBES = (
    "Which train did you take to the coast?",
    "谁负责下个季度的预算？",
    "The soup needs more salt and ten minutes on a low flame.",
    "My sister passed her driving test at the third attempt.",
    "We moved the nightly backup to a second disk.",
    "Rain stopped the match just after half time.",
    "The landlord will repaint the hallway before the lease is renewed.",
    "I have never been able to finish that novel.",
    "医生建议他每天散步半小时。",
    "这台打印机总是卡纸，得找人来修。",
    "博物馆周一不开门，我们改天再去吧。",
    "Los tomates del huerto ya están maduros.",
)
PAIRS = [(question, text) for question in PROBES[:4] for text in PROBES]


def agreement(kind: str, exact: NDArray[np.float32], rough: NDArray[np.float32]) -> float:
    """Returns how closely an export's output matches its model's.

    For a reranker that is the correlation of their scores, and for an embedder the mean cosine of their
    vectors.
    """
    if kind == "reranker":
        return float(np.corrcoef(exact.ravel(), rough.ravel())[0, 1])
    lengths = np.linalg.norm(exact, axis=1) * np.linalg.norm(rough, axis=1)
    return float(np.mean(np.sum(exact * rough, axis=1) / lengths))
