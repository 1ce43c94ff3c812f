"""The `backstory` command and `manage.py`: Django's commands, with a database for them to use."""

import gc
import os
import signal
import sys
from contextlib import nullcontext

from django.core.exceptions import ImproperlyConfigured

from backstory import __version__
from backstory.environment import Environment, read_environment
from backstory.hosting.children import follow_supervisor
from backstory.hosting.command_client import run_in_server

NEED_NO_DATABASE = {"help", "connect", "spectacular", "collectstatic", "makemessages", "compilemessages"}
# Imports, migrations and recalls each make many thousands of objects and next to no cycles of garbage.
ALLOCATIONS_PER_COLLECTION = 20_000


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "backstory.settings")
    arguments = sys.argv[1:] or ["help"]
    if arguments[0] in ("version", "--version"):
        print(__version__)
        return
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    for stop in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(stop) != signal.SIG_IGN:  # as it is under nohup
            signal.signal(stop, signal.default_int_handler)
    try:
        environment = read_environment()
        if (status := run_in_server(environment, arguments)) is None:
            run_here(environment, arguments)
        elif status:
            sys.exit(status)
        sys.stdout.flush()
    except ImproperlyConfigured as error:
        sys.exit(f"backstory: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # the reader has gone, as `head` does, so nothing is left to flush
        os._exit(128 + signal.SIGPIPE)


def run_here(environment: Environment, arguments: list[str]) -> None:
    from django.core.management import execute_from_command_line

    from backstory.hosting.postgres import EmbeddedPostgres, PostgresError

    idle = arguments[0] in NEED_NO_DATABASE or {"-h", "--help", "--deploy"} & set(arguments)
    starts_it_itself = arguments[0] == "update-database"
    supervised = follow_supervisor()
    embedded = not (idle or starts_it_itself or supervised or environment.database_url)
    try:
        with EmbeddedPostgres(environment.data_dir).running() if embedded else nullcontext():
            execute_from_command_line(["backstory", *arguments])
    except PostgresError as error:
        sys.exit(f"backstory: {error}")
