"""Reads what a note says of itself: the title and date in its front matter, or the date in its name."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

import regex
import yaml

from memory.language.message_times import read_times
from memory.reading.messages import Hints

FRONT_MATTER = regex.compile(r"(?s)(---|\+\+\+)[ \t]*\n(?P<fields>.{0,5000}?)\n(?:\1|\.\.\.)[ \t]*(?:\n+|\Z)")
DATE_KEYS = ("date", "created", "created_at", "date created", "published", "pubdate", "日期")
DATE_IN_NAME = regex.compile(
    r"(?:(?<![\da-zA-Z])|(?<=GMT))(?:(?P<year>(?:19|20)\d\d)(?:[-_. 年](?P<month>\d\d?)[-_. 月](?P<day>\d\d?)"
    r"|(?P<month>\d\d)(?P<day>\d\d))|\d\d?[-_.]\d\d?[-_.](?:19|20)\d\d"
    r"|(?:\d\d? \p{L}{3,9}|\p{L}{3,9} \d\d?(?:st|nd|rd|th)?),? (?:19|20)\d\d)(?!\d)"
)
# Fields by which editors and site generators file a note.
SETTING = regex.compile(
    r"tags?|categor(?:y|ies)|alias(?:es)?|keywords|authors?|status|type|layout|template|slug|permalink|u?id|lang"
    r"|weight|order|image|cover|icon|updated|modified|lastmod|(?:date|sidebar|nav|css|toc|hide).*|标签|分类|作者"
)
LONGEST_TITLE = 150
LEAST_WORDS = 4


@dataclass(frozen=True)
class Note:
    body: str
    front_matter: str
    title: str
    time: datetime | None
    warnings: list[str]


def read_note(text: str, hints: Hints) -> Note:
    found = FRONT_MATTER.match(text)
    fields = fields_in(found["fields"], is_toml=text.startswith("+")) if found else {}
    front_matter = found[0] if found and fields else ""
    body = text[len(front_matter) :]
    said = {key: value for key, value in fields.items() if is_said(key, value)}
    if said:  # such a field becomes a memory, which can be erased, so the front matter must not keep a copy
        long = [f"{key} = {value}" for key, value in said.items() if is_sentence(value)]
        short = "; ".join(f"{key} = {value}" for key, value in said.items() if not is_sentence(value))
        body = "\n\n".join([*filter(None, [short and f"{short}.", *long]), body])
        rest = {key: value for key, value in fields.items() if key not in said}
        front_matter = f"---\n{yaml.safe_dump(rest, allow_unicode=True)}---\n\n" if rest else ""
    title = " ".join(fields.pop("title", "").split())[:LONGEST_TITLE]
    written = next((fields.pop(key) for key in DATE_KEYS if fields.get(key)), None)
    read = read_times(
        [None if hints.time_given else written or date_in_name(hints.file_name)], hints.date_order
    )
    warnings = [warning.replace("message time(s)", "note date(s)") for warning in read.warnings]
    return Note(body, front_matter, title, read.times[0], warnings)


def is_said(key: str, value: str) -> bool:
    """Returns whether a field says something, as a description or a phone number does, and is no setting."""
    is_setting = SETTING.fullmatch(key) or value.lower() in ("", "true", "false")
    return key not in ("title", *DATE_KEYS) and (is_sentence(value) or not is_setting)


def is_sentence(value: str) -> bool:
    return len(regex.findall(r"\p{Han}{2}|\S+", value)) >= LEAST_WORDS


def fields_in(source: str, is_toml: bool) -> dict[str, str]:
    if is_toml:
        source = regex.sub(r"(?m)^(\w+) *= *", r"\1: ", source)
    try:
        fields = yaml.load(source, yaml.BaseLoader)  # every value stays a string
    except (yaml.YAMLError, RecursionError):
        fields = dict(regex.findall(r"(?m)^(\w+): (.*)$", source))
    if not isinstance(fields, dict) or not all(regex.fullmatch(r"[\w -]{1,40}", key) for key in fields):
        return {}
    return {key.lower(): flat(value) for key, value in fields.items()}


def flat(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {one}" for key, one in value.items() if isinstance(one, str))
    return ", ".join(one for one in value if isinstance(one, str)) if isinstance(value, list) else value


def date_in_name(name: str) -> str | None:
    if not (found := DATE_IN_NAME.search(name)):
        return None
    return f"{found['year']}-{found['month']}-{found['day']}" if found["year"] else found[0].replace("_", "-")
