from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from backstory.hosting import backups, startup


class Command(BaseCommand):
    help = "Write the whole database to a new file. It is safe while serving."
    requires_system_checks: Any = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="FILE", help="the backup to write")

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        if path.exists():
            raise CommandError(f"{path} exists already. Choose another name.")
        startup.require_database()
        try:
            backups.back_up(path)
        except OSError as error:
            raise CommandError(f"Cannot write {path}: {error.strerror}") from None
        self.stdout.write(f"Wrote {path}, {path.stat().st_size / 1e6:.1f} MB.")
