"""Chooses how a local model runs, and exports it the first time."""

import fcntl
import hashlib
import json
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Protocol

from django.conf import settings

from memory.cores import usable_cores
from memory.errors import Unavailable
from memory.providers.onnx_model import MANIFEST, Floats, OnnxModel
from memory.providers.tokenising import SENTENCEPIECE, Input
from memory.providers.torch_support import has_cuda, has_torch, require_torch

EXPORT_FORMAT = 3  # raise it when the export changes, and cached ones are made again
MIN_AGREEMENT = 0.97

Kind = Literal["embedder", "reranker"]

RERANKER_NICENESS = 5  # reranking takes ten times as long as the rest of a recall, and must not delay others


class LocalModel(Protocol):
    query_prompt: str
    passage_prompt: str

    def run(self, inputs: Sequence[Input], deadline: float | None = None) -> Floats: ...


def load(kind: Kind, name: str) -> LocalModel:
    threads = settings.BACKSTORY.model_threads or usable_cores()
    if folder := prepare(kind, name):
        return OnnxModel(folder, threads, RERANKER_NICENESS if kind == "reranker" else 0)
    require_torch()
    from memory.providers.torch_model import TorchModel

    return TorchModel(kind, name, threads, folder_for(kind, name).with_suffix(".downloaded"))


def prepare(kind: Kind, name: str) -> Path | None:
    """Returns the folder of the model's ONNX export, made if need be, or None if it is to run on PyTorch."""
    runtime = settings.BACKSTORY.model_runtime
    if runtime == "torch" or (runtime == "auto" and has_cuda()):
        return None
    try:
        folder = exported(kind, name)
    except Unavailable:
        if has_torch():  # sentence-transformers knows more ways to name a model
            return None
        raise
    is_made = (folder / SENTENCEPIECE).exists()
    return (
        folder
        if is_made and json.loads((folder / MANIFEST).read_text())["agreement"] >= MIN_AGREEMENT
        else None
    )


def exported(kind: Kind, name: str) -> Path:
    if not (folder := folder_for(kind, name)).exists():
        export_once(kind, name, folder)
    return folder


def folder_for(kind: Kind, name: str) -> Path:
    digest = hashlib.sha256(f"{EXPORT_FORMAT} {kind} {name}".encode()).hexdigest()[:12]
    return Path(
        settings.BACKSTORY.cache_dir, "models", f"{re.sub(r'[^A-Za-z0-9]+', '-', name)[-60:]}-{digest}"
    )


def export_once(kind: Kind, name: str, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if folder.exists():
            return
        print(f"Fetching {name} and preparing it for this machine...", file=sys.stderr)
        draft = folder.with_suffix(".draft")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        command = [sys.executable, "-P", "-m", "memory.providers.export", kind, name, str(draft)]
        # The export holds the lock too, so one that outlives a killed server is waited for.
        if status := subprocess.run(command, pass_fds=[lock.fileno()]).returncode:
            error = draft / "error"
            raise Unavailable(
                error.read_text() if error.exists() else f"Its export ended with status {status}"
            )
        draft.rename(folder)
