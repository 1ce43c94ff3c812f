import ctypes
import gc
import platform
import threading
from argparse import ArgumentParser
from contextlib import suppress
from functools import partial
from socket import socket
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management import BaseCommand
from django.db import connections
from django.urls import get_resolver
from django.utils import timezone

from backstory.hosting import command_server, startup
from backstory.hosting.forking import run_forked
from backstory.hosting.pools import use_pools
from backstory.http.auth import is_loopback
from backstory.observability import health, metrics, traces
from memory import audit
from memory.errors import Unavailable
from memory.language.dates import read_window
from memory.language.names import evident_names
from memory.language.terms import terms
from memory.providers.embedding import embedder
from memory.providers.sentence_model import load_vocabulary

WARM_SECONDS = 60
GRACE_SECONDS = 10
M_ARENA_MAX, ARENAS = -8, 2


def add_address_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8888)
    parser.add_argument(
        "--no-auth", action="store_true", help="open the API, on loopback only; pages still need a login"
    )


def address(host: str, port: int) -> str:
    name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"


class Command(BaseCommand):
    help = "Run the web server alone. `serve` runs it with the workers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_arguments(parser)

    def handle(self, *args: Any, host: str, port: int, no_auth: bool, **options: Any) -> None:
        if platform.libc_ver()[0] == "glibc":  # or each thread keeps a heap of the arrays that it freed
            ctypes.CDLL(None).mallopt(M_ARENA_MAX, ARENAS)
        startup.check_address(host, port, no_auth)
        startup.wait_for_database()
        startup.migrate()
        settings.OPEN_API = no_auth
        if no_auth:
            settings.ALLOWED_HOSTS = [*settings.LOOPBACK_HOSTS, host]
        elif not settings.BACKSTORY.allowed_hosts:  # every request needs a key or a login, by whatever name
            settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, host if is_loopback(host) else "*"]
        config = uvicorn.Config(
            "backstory.asgi:application",
            host=host,
            port=port,
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        config.load()
        load_language_data()
        connections.close_all()
        gc.freeze()  # or a full collection walks all that was loaded, and each process then copies it
        serve = partial(self.serve, config, config.bind_socket(), command_server.listen())
        with metrics.shared_by_children():
            run_forked(serve, settings.BACKSTORY.web_processes, GRACE_SECONDS + 1)

    def serve(self, config: uvicorn.Config, listener: socket, commands: socket | None, number: int) -> None:
        """Runs one of the web processes. A model has threads, so each process loads its own."""
        use_pools()
        load_models()
        if commands:
            threading.Thread(target=command_server.accept_commands, args=[commands], daemon=True).start()
        if number == 0:
            self.stdout.write(f"Backstory is ready at {address(config.host, config.port)}")
            self.stdout.flush()
        try:
            with audit.in_background():
                uvicorn.Server(config).run([listener])
        finally:
            traces.flush()


def warm_up() -> None:
    """Loads what the first request would otherwise wait for."""
    load_language_data()
    load_models()


def load_language_data() -> None:
    get_resolver().url_patterns  # noqa: B018
    load_vocabulary()
    sample = "Ana met 张伟 on 1/2/2024"
    terms(sample), evident_names(sample), read_window(sample, timezone.now())


def load_models() -> None:
    if health.check_embeddings(WARM_SECONDS).ok:
        with suppress(Unavailable):
            embedder().baseline  # noqa: B018
    health.check_sentence_model(WARM_SECONDS)
    health.check_reranker()  # begins its download, which nothing waits for
