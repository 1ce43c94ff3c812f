from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import Error

from backstory.hosting import backups, citus, startup
from backstory.hosting.conda import PostgresError
from backstory.management.commands.distribute import shard_count
from memory.db import sql
from memory.db.distributed import is_distributed
from memory.models import Bank
from memory.schema import sharding


class Command(BaseCommand):
    help = "Load a file that `backup` wrote, and migrate it to this version. Stop the server first."
    requires_system_checks: Any = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="FILE", help="what `backup` wrote")
        parser.add_argument("--replace", action="store_true", help="lose what the database holds now")
        parser.add_argument(
            "--shards", type=shard_count, help="on Citus, how many to make, as for `distribute`"
        )

    def handle(self, *args: Any, path: Path, replace: bool, shards: int | None, **options: Any) -> None:
        startup.require_database()
        was_distributed = is_distributed()
        shards = shards or (citus.shard_count() if was_distributed else sharding.SHARDS)
        try:
            backups.restore(path.absolute(), replace, shards)
        except PostgresError as error:
            raise CommandError(f"{error}\nNothing was changed.") from None
        startup.migrate()
        if was_distributed and not is_distributed():  # the backup is of one host
            try:
                citus.distribute(shards)
            except (Error, PostgresError) as error:
                raise CommandError(
                    f"{error}\nIt is restored, but not distributed. Run `backstory distribute`."
                ) from None
        sql.run("ANALYZE", {})
        self.stdout.write(f"Restored {Bank.objects.count()} bank(s).")
