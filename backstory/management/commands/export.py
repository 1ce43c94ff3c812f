from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from backstory.hosting.private_files import private_draft
from backstory.management.terminal import BankCommand
from memory.models import Bank
from memory.transfer.exporting import Selection, keys_of, left_behind, write_archive


class Command(BankCommand):
    help = "Write a bank to an archive, which `import` reads."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="FILE.zip", help="the archive to write")
        parser.add_argument("--bank", default="default")
        parser.add_argument("--document-id", action="append", help="only this document; may be repeated")
        parser.add_argument("--history", action="store_true", help="with the audit log and the LLM log")
        parser.add_argument("--force", action="store_true", help="replace the file if it exists")

    def handle(self, *args: Any, bank: str, path: Path, **options: Any) -> None:
        found, names = Bank.objects.named(bank), options["document_id"]
        chosen = Selection(history=options["history"], documents=keys_of(found, names) if names else None)
        try:
            if path.exists() and not (options["force"] and path.is_file()):
                raise CommandError(f"{path} exists. Choose another name, or replace a file with --force.")
            # The archive holds webhooks' secrets.
            with private_draft(path) as draft, draft.open("wb") as out, self.bar("Exporting", " rows") as bar:
                rows = write_archive(found, out, chosen, bar.update).rows
        except OSError as error:
            raise CommandError(f"Cannot write {path}: {error.strerror}.") from None
        self.warn(left_behind(found))
        self.stdout.write(
            f"Wrote {rows['documents']} document(s) and {rows['memory_units']} memories to {path}."
        )
