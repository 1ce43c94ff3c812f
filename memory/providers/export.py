"""Turns a model into an int8 ONNX file. It is a program of its own, so no server holds the float model."""

import logging
import sys
import warnings
from contextlib import nullcontext, suppress
from pathlib import Path

from memory.providers import direct_export
from memory.providers.torch_support import has_torch, require_torch


def export(kind: str, name: str, folder: Path) -> None:
    is_supported = False
    # sentence-transformers knows more ways to name a model, so it has the last word on one that is not found.
    with suppress(Exception) if has_torch() else nullcontext():
        is_supported = direct_export.is_supported(kind, name)
    if is_supported:
        direct_export.export(kind, name, folder)
        return
    require_torch()
    from memory.providers import torch_export

    torch_export.export(kind, name, folder)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    try:
        export(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
    except Exception as error:
        Path(sys.argv[3], "error").write_text(str(error).strip().split("\n")[0])
        sys.exit(1)
