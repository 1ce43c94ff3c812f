"""Says whether PyTorch can be used. `make run` leaves it out where the default models will do."""

import shutil
import sys
from importlib.util import find_spec

from memory.errors import Unavailable


def has_torch() -> bool:
    return find_spec("sentence_transformers") is not None


def require_torch() -> None:
    if not has_torch():
        install = f"{sys.executable} -m pip install sentence-transformers"
        raise Unavailable(f"It needs PyTorch: run `{install}`, after PyTorch's CPU build if there is no GPU")


def has_cuda() -> bool:
    if not (shutil.which("nvidia-smi") and has_torch()):  # spares the seconds that importing PyTorch takes
        return False
    import torch

    return bool(torch.cuda.is_available())
