#!/usr/bin/env python3
"""Measures how the time to read and cut a file grows with its size, for each kind of file."""

import argparse
import gc
import json
import sys
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from memory.language.secrets import redact
from memory.reading.chunking import Chunker
from memory.reading.content import as_stored, read_content
from memory.reading.files import read_file
from memory.reading.messages import Hints
from tests.support import documents, exports
from tests.support.texts import picture, sentences

GROWTH, MAX_RATIO, RUNS = 10, 12, 3
CHUNK_SIZE = 3000

Said = list[tuple[str, str, datetime]]


def conversation(count: int) -> Said:
    start = datetime(2025, 4, 23, tzinfo=UTC)
    return [
        (("Ana Ferro", "Ben Moen")[n % 2], text, start + timedelta(minutes=7 * n))
        for n, text in enumerate(sentences(count))
    ]


def each(pattern: str, before: str = "", after: str = "") -> Callable[[Said], str]:
    """Returns a function that writes each message by the pattern."""

    def write(said: Said) -> str:
        rows = (pattern.format(n=n, who=who, text=text, at=at) for n, (who, text, at) in enumerate(said))
        return before + "".join(rows) + after

    return write


def texts(said: Said) -> list[str]:
    return [text for _, text, _ in said]


def messages(said: Said) -> str:
    return json.dumps([{"role": exports.ROLES[n % 2], "content": one} for n, one in enumerate(texts(said))])


def claude_export(said: Said) -> str:
    chat = [
        {"uuid": f"m{n}", "parent_message_uuid": f"m{n - 1}", "sender": "human", "text": text}
        for n, text in enumerate(texts(said))
    ]
    return json.dumps([{"uuid": "c1", "chat_messages": chat}])


FILES: dict[str, Callable[[Said], str | bytes]] = {
    **exports.EXPORTS,
    "transcript.txt": each("{who}: {text}\n"),
    "markers.txt": each("[role: user]\n{text}\n[user:end]\n\n"),
    "one-line.txt": each("{text} "),
    "open-tags.txt": each("<system-reminder> ``` {text}\n"),
    "guide.md": each("## Part {n}\n\n{text}\n\n- one\n- two\n\n```sh\nrun {n}\n```\n\n"),
    "one-table.md": each("| {who} | {text} |\n", "| Who | What |\n|---|---|\n"),
    "one-fence.md": each("print({text!r})\n", "```python\n", "```\n"),
    "source.py": each("def step_{n}():\n    return {text!r}\n\n\n"),
    "settings.yaml": each("step_{n}:\n  note: {text}\n"),
    "talk.vtt": each("{at:%H:%M:%S}.000 --> {at:%H:%M:%S}.900\n<v {who}>{text}\n\n", "WEBVTT\n\n"),
    "rows.csv": each("{at:%d/%m/%Y},{who},{text}\n", "date,owner,note\n"),
    "many-tables.csv": each("owner,age{n}\n{who},{n}\n{who},7\n\nnote,day,n\n{who},{at:%F},1\n\n"),
    "outline.md": each("\t- {text}\n", "- Notes\n"),
    "page.html": each('<h2>Part {n}</h2><div><p>{text} <a href="/{n}">More</a></p></div>'),
    "messages.json": messages,
    "records.json": lambda said: json.dumps([{"sku": n, "note": one} for n, one in enumerate(texts(said))]),
    "tool-output.json": lambda said: json.dumps([{"role": "tool", "content": "\n".join(texts(said))}]),
    "picture.md": lambda said: f"A chart: ![](data:image/png;base64,{picture(500 * len(said))})",
    "claude.json": claude_export,
    "chatgpt.json": lambda said: documents.chatgpt_export(bees=texts(said)),
    "slack.zip": lambda said: documents.zipped(
        exports.slack_export() | {"bees/2025-04-23.json": exports.slack(said)}
    ),
    "letter.docx": lambda said: documents.word(*texts(said)),
    "sheet.xlsx": lambda said: documents.saved(
        documents.workbook(notes=[("owner", "note"), *(one[:2] for one in said)])
    ),
    "paper.pdf": lambda said: documents.pdf(*texts(said)[::10]),
}


def read(name: str, data: bytes) -> None:
    for section in read_file(name, data):
        text = as_stored(redact(section.text, set()))
        list(Chunker(CHUNK_SIZE, []).chunk(read_content(text, Hints(name)).passages))


def seconds(name: str, data: bytes, times: int) -> float:
    gc.collect()
    started = time.process_time()
    for _ in range(times):
        read(name, data)
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(FILES), help="only these files")
    parser.add_argument("--messages", type=int, default=200, help="in the smaller file")
    args = parser.parse_args()
    worst = 0.0
    for name in args.names:
        made = [FILES[name](conversation(count)) for count in (args.messages, GROWTH * args.messages)]
        small, large = (one.encode() if isinstance(one, str) else one for one in made)
        read(name, small)  # loads dictionaries and lexers
        gc.freeze()
        # Both sides do as much work, one straight after the other, so that a slow spell falls on both.
        runs = [(seconds(name, small, GROWTH) / GROWTH, seconds(name, large, 1)) for _ in range(RUNS)]
        short, long = sorted(runs, key=lambda run: run[1] / run[0])[RUNS // 2]
        worst = max(worst, long / short)
        row = {
            "file": name,
            "kb": len(large) // 1000,
            "seconds": round(long, 3),
            "ratio": round(long / short, 1),
        }
        print(json.dumps(row), flush=True)
    sys.exit(worst > MAX_RATIO)


if __name__ == "__main__":
    main()
