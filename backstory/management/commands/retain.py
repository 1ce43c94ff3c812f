import sys
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from backstory.calls.checking import validated
from backstory.calls.files import FileInput, options_from
from backstory.calls.retain import ItemInput, item_from
from backstory.hosting import startup
from backstory.management.terminal import BankCommand, printable
from memory.errors import Invalid
from memory.reading.cutting.source_code import is_source_file
from memory.reading.files import suffix_of
from memory.reading.folders import list_files, read_bytes
from memory.reading.projects import is_session_in
from memory.reading.text import decode
from memory.retain.files import FileOptions, batches, changed_items
from memory.retain.pipeline import retain

AS_IN_THE_API = ("document_id", "tags", "context", "timestamp", "date_order", "expires_at")
DOCUMENTS_AT_ONCE = 20  # of an export with many conversations


class Command(BankCommand):
    help = (
        "Store files, folders, --text or standard input in a bank. Files that have not changed are skipped."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "paths",
            nargs="*",
            type=Path,
            metavar="PATH",
            help="each file becomes a document named by its path",
        )
        parser.add_argument("--bank", default="default")
        parser.add_argument("--text", help="words to store, instead of files")
        parser.add_argument("--document-id", help="for a folder or several files, what their ids begin with")
        parser.add_argument(
            "--append", action="store_true", help="add to the document instead of replacing it"
        )
        parser.add_argument(
            "--replace",
            action="store_const",
            const="replace",
            dest="update_mode",
            help="let a chat's export remove the stored turns that it lacks",
        )
        parser.add_argument("--tag", action="append", dest="tags", metavar="TAG", help="may be repeated")
        parser.add_argument("--context", help="where the text is from, such as 'team meeting'")
        parser.add_argument("--timestamp", help="when it was said, in ISO 8601, or 'unset'; by default, now")
        parser.add_argument("--expires-at", help="when to erase it, in ISO 8601, or 'never'")
        parser.add_argument("--encoding", help="of text files; by default it is detected")
        parser.add_argument(
            "--date-order", metavar="DMY|MDY", help="for dates in digits that could be either"
        )
        parser.add_argument(
            "--code", action="store_true", help="also read a folder's source and configuration files"
        )
        parser.add_argument(
            "--project",
            type=Path,
            metavar="FOLDER",
            help="read only coding agents' sessions from this folder",
        )

    def handle(
        self, *args: Any, bank: str, paths: list[Path], text: str | None, append: bool, **options: Any
    ) -> None:
        shared = {name: options[name] for name in AS_IN_THE_API}
        if paths and text is not None:
            raise CommandError("Give either files or --text.")
        if paths:
            given = validated(
                FileInput, dict(encoding=options["encoding"], update_mode=options["update_mode"], **shared)
            )
            return self.retain_files(
                bank, paths, options_from(given), append, options["code"], options["project"]
            )
        if text is None and sys.stdin.isatty():
            raise CommandError("Give --text, a file, or text on standard input.")
        text = decode(read_bytes(Path("/dev/stdin")), options["encoding"]) if text is None else text
        given = validated(
            ItemInput, dict(content=text, update_mode="append" if append else "replace", **shared)
        )
        startup.fetch_models(with_reranker=False)
        self.warn(retain(bank, [item_from(given, [])]).warnings)
        self.stdout.write(f"Retained the text in '{bank}'.")
        return None

    def retain_files(
        self,
        bank: str,
        paths: list[Path],
        options: FileOptions,
        append: bool,
        code: bool = False,
        project: Path | None = None,
    ) -> None:
        if missing := next((path for path in paths if not path.exists()), None):
            hint = " To retain these words themselves, use --text." if " " in str(missing) else ""
            raise CommandError(f"There is no file or folder {printable(str(missing))}.{hint}")
        listing, counts = list_files(paths, options.document_id, code), Counter[str]()
        if append and options.document_id:
            listing.files = dict.fromkeys(listing.files, options.document_id)
        elif len(set(listing.files.values())) < len(listing.files):
            raise CommandError("Two files would have one id. Give each path a --document-id of its own.")
        startup.fetch_models(with_reranker=False)
        warnings = []
        with self.bar("Retaining", " files", len(listing.files)) as bar:
            for path, name in listing.files.items():
                try:
                    data = read_bytes(path)
                    if project and not any(
                        is_session_in(data, one) for one in (project.absolute(), project.resolve())
                    ):
                        counts["of other projects"] += 1
                        bar.update()
                        continue
                    items, noted = changed_items(bank, path.name, data, name, options, append, own_ids=True)
                    for batch in batches(items, DOCUMENTS_AT_ONCE):
                        noted += retain(bank, batch).warnings
                        bar.set_postfix_str(printable(str(batch[-1].document_id))[-30:])
                except Invalid as error:
                    listing.problems.append(f"{path}: {error}")
                else:
                    warnings += [f"{path}: {warning}" for warning in dict.fromkeys(noted)]
                    counts["retained" if items else "unchanged"] += 1
                bar.update()

        kinds = ", ".join(sorted({suffix_of(path.name) or "no suffix" for path in listing.other_kinds}))
        if kinds:
            warnings.append(f"Left out {len(listing.other_kinds)} file(s) of other kinds: {kinds}")
        if others := counts["of other projects"]:
            warnings.append(f"Left out {others} file(s) that are not sessions from {project}")
        if not code and any(is_source_file(path.name) for path in listing.other_kinds):
            warnings.append("--code reads source and configuration files too")
        self.warn(warnings)
        self.stdout.write(
            f"Retained {counts['retained']} file(s) in '{bank}'; {counts['unchanged']} had not changed."
        )
        if problems := listing.problems:
            raise CommandError("\n".join([f"{len(problems)} could not be read:", *map(printable, problems)]))
