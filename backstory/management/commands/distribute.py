from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import Error

from backstory.hosting import citus, startup
from backstory.observability import health
from memory.db import sql
from memory.db.distributed import is_distributed
from memory.schema import sharding

MAX_SHARDS = 256
STOP_IT = "Backstory is running on this database. Stop it on every host first."


def shard_count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= MAX_SHARDS:
        raise ArgumentTypeError(f"it is from 1 to {MAX_SHARDS}")
    return int(text)


class Command(BaseCommand):
    help = "Spread the banks over the nodes of a Citus cluster. Stop the server first. It can be run again."
    requires_system_checks: Any = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--shards",
            type=shard_count,
            help=f"the most workers that the banks can ever be spread over (default {sharding.SHARDS})",
        )
        parser.add_argument(
            "--dry-run", action="store_true", help="check, and list the steps; -v 2 adds their SQL"
        )

    def handle(self, *args: Any, shards: int | None, dry_run: bool, verbosity: int, **options: Any) -> None:
        startup.require_database()
        if problems := citus.problems():
            raise CommandError("\n".join([*problems, "Nothing was changed."]))
        if shards and is_distributed() and shards != citus.shard_count():
            raise CommandError(
                f"It has {citus.shard_count()} shards already. To change that, back it up, and restore it"
                f" with --replace --shards {shards}."
            )
        schema = health.check_migrations()
        has_work = not schema.ok or sharding.undistributed(citus.model_tables())
        if has_work and dry_run:
            self.preview(schema, shards or sharding.SHARDS, with_sql=verbosity > 1)
            return
        if has_work and startup.is_running_elsewhere():
            raise CommandError(STOP_IT)
        if not dry_run:
            self.carry_out(shards or sharding.SHARDS)
        self.stdout.write(f"Distributed{'' if has_work else ' already'}: {citus.layout()}.")

    def preview(self, schema: health.Finding, shards: int, with_sql: bool) -> None:
        if startup.is_running_elsewhere():
            self.stdout.write(STOP_IT)
        self.stdout.write("The cluster is ready. Without --dry-run, this would:")
        if not schema.ok:  # the steps are read from the tables, which are not in their final shape yet
            self.stdout.write(f"  Migrate, since {schema.detail}\n  Distribute every table of a bank")
            return
        for step in sharding.plan(citus.model_tables(), shards):
            self.stdout.write(f"  {step.summary}")
            for statement in step.statements if with_sql else ():
                self.stdout.write(f"    {statement.strip().rstrip(';')};")

    def carry_out(self, shards: int) -> None:
        startup.migrate()
        try:
            citus.distribute(shards, self.stdout.write)
        except Error as error:
            raise CommandError(f"{error}\nNothing was distributed. Mend that, and run this again.") from None
        sql.run("ANALYZE", {})
