import json
import logging
import socket
import sys
import time
from argparse import ArgumentParser
from contextlib import ExitStack, suppress
from typing import Any

import psycopg
from django.conf import settings
from django.core.management import BaseCommand

from backstory import demo
from backstory.hosting import schedules, startup
from backstory.hosting.children import Child
from backstory.hosting.cluster import Cluster
from backstory.hosting.postgres import EmbeddedPostgres, PostgresError
from backstory.management.commands.web import GRACE_SECONDS, add_address_arguments, address
from memory.models import Bank

logger = logging.getLogger(__name__)


class Command(BaseCommand):
    help = "Run everything: the database, the web server and the workers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_arguments(parser)
        parser.add_argument(
            "--demo", action="store_true", help="load a small bank named demo, if there is none"
        )

    def handle(self, *args: Any, host: str, port: int, no_auth: bool, **options: Any) -> None:
        startup.check_address(host, port, no_auth)
        startup.wait_for_database()
        startup.migrate()
        schedules.install()
        # In a terminal the login comes last, after every download and the web server's own line.
        is_waiting = sys.stderr.isatty()
        startup.fetch_models(with_reranker=is_waiting)
        with ExitStack() as children, suppress(KeyboardInterrupt):
            if options["demo"] and not Bank.objects.filter(external_id=demo.BANK).exists():
                loader = Child("demo", grace_seconds=0)  # apart, so that this process holds no model
                try:
                    loader.process.wait()
                finally:
                    loader.kill()
            if not is_waiting:
                self.welcome(address(host, port), no_auth)
            cluster = Cluster()
            children.callback(cluster.stop)
            flags = ["--host", host, "--port", str(port), *(["--no-auth"] if no_auth else [])]
            web = Child("web", *flags, grace_seconds=GRACE_SECONDS + 2)
            children.callback(web.stop)
            while True:
                keep_database_alive()
                web.keep_alive()
                cluster.watch()
                if is_waiting and is_listening(host, port):
                    self.welcome(address(host, port), no_auth)
                    is_waiting = False
                time.sleep(1)

    def welcome(self, url: str, no_auth: bool) -> None:
        password, key = startup.first_login(), startup.first_key()
        if Bank.objects.filter(external_id=demo.BANK).exists():
            route, body = f"{demo.BANK}/memories/recall", {"query": demo.QUESTION, "limit": 3}
        else:
            route, body = "notes/memories", {"items": [{"content": "Mira moved to Lisbon last spring."}]}
        header = "" if no_auth else f' -H "Authorization: Bearer {key or "$BACKSTORY_API_KEY"}"'
        lines = ["", f"  curl {url}/v1/default/banks/{route}{header} -d '{json.dumps(body)}'", ""]
        lines += [f"  Pages    {url}  (the admin is at /admin/)", f"  API      {url}/docs"]
        if password:
            lines.append(f"  Login    admin / {password}")
        if key:
            lines.append(f"  API key  {key}")
        if password or key:
            lines.append("           Shown only once. See `backstory keys` and `backstory changepassword`.")
        self.stdout.write("\n".join(lines) + "\n\n")
        self.stdout.flush()


def is_listening(host: str, port: int) -> bool:
    with suppress(OSError), socket.create_connection((host, port), timeout=1):
        return True
    return False


def keep_database_alive() -> None:
    if (
        not settings.BACKSTORY.database_url
        and not (postgres := EmbeddedPostgres(settings.BACKSTORY.data_dir)).postmaster()
    ):
        logger.warning("PostgreSQL has stopped, and is being started again")
        try:
            postgres.ensure_started()
        except (PostgresError, psycopg.Error) as error:
            logger.error("%s", error)
