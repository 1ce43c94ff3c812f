from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from backstory.hosting import backups, citus, startup
from backstory.hosting.conda import PostgresError
from memory.db import sql
from memory.db.distributed import is_distributed
from memory.models import Bank
from memory.schema import sharding


class Command(BaseCommand):
    help = "Load a file that `backup` wrote, and migrate it to this version. Stop the server first."
    requires_system_checks: Any = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="FILE")
        parser.add_argument("--replace", action="store_true", help="lose what the database holds now")

    def handle(self, *args: Any, path: Path, replace: bool, **options: Any) -> None:
        startup.require_database()
        shards = citus.shard_count() if is_distributed() else None
        try:
            backups.restore(path.absolute(), replace, shards or sharding.SHARDS)
        except PostgresError as error:
            raise CommandError(f"{error}\nNothing was changed.") from None
        startup.migrate()
        if shards and not is_distributed():  # a plain backup has replaced a distributed database
            citus.distribute(shards)
        sql.run("ANALYZE", {})
        self.stdout.write(f"Restored {Bank.objects.count()} bank(s).")
