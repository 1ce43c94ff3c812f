"""Says whether PyTorch can be used. It comes only with the `torch` extra."""

import shutil
from importlib.util import find_spec

from memory.errors import Unavailable


def has_torch() -> bool:
    return find_spec("sentence_transformers") is not None


def require_torch() -> None:
    if not has_torch():
        raise Unavailable(
            "It needs PyTorch, as BACKSTORY_MODEL_RUNTIME=torch and most other local models do. Install"
            " Backstory with its torch extra: `make run EXTRAS=torch`, or `pip install '.[torch]'` in its"
            " folder"
        )


def has_cuda() -> bool:
    if not (shutil.which("nvidia-smi") and has_torch()):  # spares the seconds that importing PyTorch takes
        return False
    import torch

    return bool(torch.cuda.is_available())
