"""Loads the model that reads sentences. It takes its words from the default embedder's export."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import TypeVar

from django.conf import settings

from memory.cores import usable_cores
from memory.language.pieces import pieces_of
from memory.providers import local
from memory.providers.loading import Loading
from memory.providers.onnx_model import EXTERNAL_WEIGHTS
from memory.providers.tokenising import SENTENCEPIECE
from memory.understanding.labels import BASE_MODEL
from memory.understanding.model import WEIGHTS, Model

WAIT_SECONDS = 60.0
FEW = 3  # windows; so many are read sooner than they are handed to another thread

Given = TypeVar("Given")
Result = TypeVar("Result")


def prepare() -> Path:
    return local.exported("embedder", BASE_MODEL)


def load_vocabulary() -> None:
    """Call it before forking, so that the processes share one copy."""
    if (path := local.folder_for("embedder", BASE_MODEL) / SENTENCEPIECE).exists():
        pieces_of(path)


def open_model(weights: Path = WEIGHTS) -> Model:
    folder = prepare()
    return Model(folder / SENTENCEPIECE, folder / EXTERNAL_WEIGHTS, weights)


loading = Loading("that reads sentences", open_model)


def sentence_model(wait: float | None = WAIT_SECONDS) -> Model:
    """Raises Unavailable if the model cannot be had."""
    return loading.get(wait)


def on_all_cores(function: Callable[[Given], Result], items: Iterable[Given]) -> list[Result]:
    items = list(items)
    return list(threads().map(function, items) if len(items) > FEW else map(function, items))


@cache
def threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(settings.BACKSTORY.model_threads or usable_cores(), "sentences")
