"""A client for Backstory, the long-term memory for AI agents."""

from backstory_client.clients import AsyncBackstory, Backstory
from backstory_client.errors import BackstoryError
from backstory_client.replies import Context, ForgetPreview, Memory, Recalled, Reflection, Retained
from backstory_client.wrapper import with_memory

__version__ = "0.3.0"
__all__ = [
    "AsyncBackstory",
    "Backstory",
    "BackstoryError",
    "Context",
    "ForgetPreview",
    "Memory",
    "Recalled",
    "Reflection",
    "Retained",
    "with_memory",
]
