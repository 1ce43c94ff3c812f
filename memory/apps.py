from django.apps import AppConfig
from django.db.backends.signals import connection_created

from memory.db import distributed


class MemoryConfig(AppConfig):
    name = "memory"

    def ready(self) -> None:
        connection_created.connect(distributed.note_kind)
