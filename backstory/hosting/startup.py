"""What must be true before a server or a worker runs."""

import logging
import re
import secrets
import socket
import sys
import time
from itertools import count

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.db import DEFAULT_DB_ALIAS, Error, connection, connections

from backstory.hosting import database_log
from backstory.http.auth import is_loopback
from backstory.models import ApiKey
from backstory.observability import health
from memory.db import sql
from memory.errors import Unavailable
from memory.providers import local, sentence_model
from memory.providers.reranking import reranker
from memory.providers.torch_support import require_torch

MIGRATION_LOCK = 0x6261636B  # any number that other programs on the database are unlikely to use
DATABASE_WAIT_SECONDS = 120
LASTING_FAILURE = re.compile(r"password|authentication|pg_hba|does not exist|^PostgreSQL \d")
OTHERS_CONNECTED = """
SELECT 1 FROM pg_stat_activity
WHERE datname = current_database() AND application_name = 'backstory' AND pid <> pg_backend_pid()
"""

logger = logging.getLogger(__name__)


def check_address(host: str, port: int, no_auth: bool) -> None:
    if no_auth and not is_loopback(host):
        raise CommandError(f"--no-auth is for loopback only, and {host} can be reached from other machines.")
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        raise CommandError(
            f"Cannot listen on {host}, port {port}: {error}. Choose another --port or --host."
        ) from None


def require_database() -> None:
    for check in (health.check_database, health.check_extensions):
        if not (finding := check()).ok and finding.serious:
            raise CommandError(f"{finding.part}: {finding.detail}\n{finding.remedy}")


def wait_for_database() -> None:
    """Waits for a database that is down or starting, but not for a wrong password."""
    deadline = time.monotonic() + DATABASE_WAIT_SECONDS
    for tries in count():
        found = health.check_database()
        if found.ok or LASTING_FAILURE.search(found.detail) or time.monotonic() > deadline:
            return
        if not tries:
            logger.warning(
                "Waiting up to %d seconds for the database: %s", DATABASE_WAIT_SECONDS, found.detail
            )
        time.sleep(1)


def is_running_elsewhere() -> bool:
    return bool(sql.run(OTHERS_CONNECTED, {}))


def migrate() -> None:
    """Applies the migrations. Processes that start together take turns, so each is applied once."""
    require_database()
    database_log.make_private()
    if health.check_migrations().ok:
        return
    # A transaction on another connection holds the lock. Behind a pooler, a session could not.
    holder = connections.create_connection(DEFAULT_DB_ALIAS)
    try:
        with holder.cursor() as cursor:
            cursor.execute("BEGIN; SELECT pg_advisory_xact_lock(%s)", [MIGRATION_LOCK])
            call_command("migrate", verbosity=0)
            cursor.execute("COMMIT")
    except Error as error:
        raise CommandError(f"The database could not be migrated: {error}") from None
    finally:
        holder.close()
        connection.close()


def fetch_models(with_reranker: bool = True) -> None:
    """Downloads the models. One that cannot be had does not stop the start."""
    wanted: dict[local.Kind, str] = {}
    if not settings.BACKSTORY.embedding_base_url:
        wanted["embedder"] = settings.BACKSTORY.embedding_model
    if with_reranker and (model := reranker()):
        wanted["reranker"] = model.name
    for kind, name in wanted.items():
        try:
            if not local.prepare(kind, name):
                require_torch()
        except (Unavailable, OSError) as error:
            print(f"Going on without the {kind}, {name}: {error}", file=sys.stderr)
    try:
        sentence_model.prepare()
    except (Unavailable, OSError) as error:
        print(f"Going on without the model that reads sentences: {error}", file=sys.stderr)


def first_login() -> str | None:
    """Makes the user `admin` if nobody can log in yet, and returns its password."""
    if User.objects.exists():
        return None
    User.objects.create_superuser("admin", password=(password := secrets.token_urlsafe(12)))
    return password


def first_key() -> str | None:
    return None if settings.BACKSTORY.api_key or ApiKey.objects.exists() else ApiKey.issue("first key")
