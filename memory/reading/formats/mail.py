"""Reads `.eml` and `.mbox` files with the standard library. A thread is a conversation."""

import email
import email.policy
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from email.message import EmailMessage, MIMEPart
from email.utils import parseaddr, parsedate_to_datetime
from typing import cast

import regex

from memory.language.times import usable
from memory.reading.cutting.blocks import LONGEST_HEADING
from memory.reading.formats.pages import markdown_of
from memory.reading.hidden import WORD, word_pairs
from memory.reading.left_out import Counts, LeftOut
from memory.reading.messages import Conversation, Hints, Message, speaker_name
from memory.reading.text import Unreadable, decode

SEPARATOR = rb"(?:\A|(?<=\n))From \S+(?: at \S+)? +\w{3},? [^\n]*\d{4}[^\n]*\n(?=[\w-]+:)"
HEADERS = regex.compile(r"(?:From [^\n]*+\n)?(?:[\w-]++:[^\n]*+\n(?:[ \t]++\S[^\n]*+\n)*+)++\n")
ONLY_IN_REAL_MAIL = regex.compile(r"(?im)\AFrom |^(?:message-id|mime-version|received|content-type):")
ATTRIBUTION = (
    r"(?:(?:On|Am|Le|El|Op|在|\d)[^\n]{5,200}+\n)??"  # a long one is wrapped
    r"[^\n]{0,200}(?:wrote|schrieb[^\n]*|écrit ?|escribió|写道)[:：]"
)
QUOTATION = regex.compile(
    rf"(?m)^(?:(?:{ATTRIBUTION}[ \t]*+\n++)?(?:>[^\n]*+\n?)++"
    r"|(?:-{2,} ?(?i:original message|forwarded message|原始邮件) ?-{2,}"
    r"|(?:_{5,}\n)?\**(?:From|Von|发件人)[:：][^\n]++\n\**(?:Sent|Date|Gesendet|发送时间)[:：])(?s:.*+))"
)
# A reply between the lines means nothing without its question.
QUESTION_ANSWERED = regex.compile(r"(?m)^> ?([^>\n]{1,200}[?？])[ \t]*+\n++(?![>\s]|-- ?$|\Z)")
QUOTED_FIELDS = (
    "From|Von|De|发件人|To|An|À|Para|收件人|Cc|Bcc|抄送|Sent|Date|Gesendet|Envoyé|发送时间|日期|Reply-To|Importance"
    "|Subject|Betreff|Objet|Asunto|主题"
)
# The fields above a quoted mail, any of which may be wrapped, with the rule above them.
QUOTED_HEADERS = regex.compile(
    r"(?m)^(?:(?:-{2,}[^\n]{1,40}-{2,}|_{5,})[ \t]*+\n++)?"
    rf"(?:\**+(?:{QUOTED_FIELDS}) ?[:：][^\n]*+(?:\n[^\n:]*@[^\n:]*+$)*+(?:\n|\Z)){{2,}}+"
)
FIELD = r"(?m)^\**(?:{}) ?[:：]\** *+([^\n<\[]*)"
SCRUBBED = regex.compile(  # by Mailman
    r"(?m)^-++ next part -++\n[^\n]*scrubbed\.\.\.\n(?:(?:Name|Type|Size|Desc|URL|Url) ?:[^\n]*+\n?)*+"
)
QUOTE_MARKS = r"(?m)^(?:> ?)+"
# What mail programs mean by these labels.
CHARSETS = dict.fromkeys(["gb2312", "gbk", "x-gbk"], "gb18030") | dict.fromkeys(
    ["us-ascii", "unknown-8bit", "x-unknown", "x-user-defined"], ""
)
QUOTED_ALREADY = 0.9  # of a paragraph's pairs of words
REPLY_PREFIX = regex.compile(r"(?i)^(?:(?:re|fwd?|aw|wg|sv|回复|答复|转发) ?[:：] *)+")


def read(text: str, hints: Hints) -> list[Conversation]:
    """Reads mail that is already text, whatever encoding its headers name."""
    head = HEADERS.match(text)
    if not head or not regex.search(r"(?im)^from:", head[0]):
        return []
    if not ONLY_IN_REAL_MAIL.search(head[0]) and not hints.file_name.lower().endswith(".eml"):
        return []
    return read_bytes(text.encode(), "utf-8")


def read_bytes(data: bytes, encoding: str = "") -> list[Conversation]:
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip().replace(b"\r\n", b"\n")
    if regex.match(SEPARATOR, data):
        sources = [regex.sub(rb"(?m)^>(>*From )", rb"\1", one) for one in regex.split(SEPARATOR, data)[1:]]
    else:
        sources = [data]
    mails = [email.message_from_bytes(one, policy=email.policy.default) for one in sources]
    if not any("from" in mail for mail in mails):
        raise Unreadable("It is not an email, since it has no From header")
    found = threads(mails)
    first, *others = (conversation(thread, encoding) for thread in found)
    first.left_out[LeftOut.COPY] += len(mails) - sum(map(len, found))
    return [first, *others]


def header(mail: MIMEPart, name: str) -> str:
    with suppress(ValueError, IndexError, AttributeError, TypeError):  # as the parser raises on a broken one
        return " ".join(str(mail.get(name, "")).split())
    return ""


def ids_in(mail: EmailMessage, *names: str) -> list[str]:
    return regex.findall(r"<([^<>\s]+)>", " ".join(header(mail, name) for name in names))


def id_of(mail: EmailMessage) -> str:
    made = zlib.crc32(
        " ".join(header(mail, name) for name in ("from", "date", "subject")).encode(errors="replace")
    )
    return next(iter(ids_in(mail, "message-id")), f"{made:08x}")


def threads(mails: Sequence[EmailMessage]) -> list[list[EmailMessage]]:
    """Groups mail by its references, each thread in the order of its dates."""

    def sent(mail: EmailMessage) -> float:
        time = sender_of(mail).time
        return time.timestamp() if time else 0

    thread_of: dict[str, int] = {}
    found: dict[int, dict[str, EmailMessage]] = {}
    for number, mail in enumerate(sorted(mails, key=sent)):
        ids = [*ids_in(mail, "references", "in-reply-to"), id_of(mail)]
        thread = next((thread_of[one] for one in ids if one in thread_of), number)
        thread_of |= dict.fromkeys(ids, thread)
        found.setdefault(thread, {})[ids[-1] if "message-id" in mail else f"#{number}"] = mail
    return [list(thread.values()) for thread in found.values()]


def sender_of(mail: EmailMessage) -> Message:
    # The parsed header has lost the name in `address (Name)`. A list's archive writes `ana at example.org`.
    raw = next((value for key, value in mail.raw_items() if key.lower() == "from"), "")
    raw = regex.sub(r"^(\S+) at (\S+\.\S+)", r"\1@\2", " ".join(raw.split()))
    name, address = parseaddr(raw) if "@" in raw else (raw, "")
    name = str(email.policy.default.header_factory("subject", name or ("" if address else raw)))
    time = None
    with suppress(ValueError, TypeError, OverflowError):
        time = usable(parsedate_to_datetime(header(mail, "date")))
    return Message("", speaker_name(name or address), time=time)


def conversation(thread: list[EmailMessage], encoding: str) -> Conversation:
    messages, known, left_out = list[Message](), set[int](), Counts()
    for mail in thread:
        sender, body = sender_of(mail), SCRUBBED.sub("", body_of(mail, encoding))
        body = QUESTION_ANSWERED.sub(lambda found: f"(asked: {found[1].strip()}) ", body)
        own = regex.sub(r"\n{3,}", "\n\n", QUOTATION.sub("\n", body)).strip()
        files = [f"[file: {name}]" for part in mail.walk() if (name := part.get_filename())]
        messages.append(replace(sender, text="\n".join([own or header(mail, "subject"), *files])))
        for quotation in QUOTATION.findall(body):  # which is not the sender's words
            if new := "\n\n".join(new_in(quotation, known)):
                messages.append(Message(new, time=sender.time))
            left_out[LeftOut.COPY] += not new
        known.update(word_pairs(body), single_words(body))
    subject = REPLY_PREFIX.sub("", header(thread[0], "subject"))
    return Conversation(messages, f"mail/{id_of(thread[0])}", subject, messages[0].time, left_out=left_out)


def new_in(quotation: str, known: set[int]) -> Iterator[str]:
    """Yields the paragraphs that the thread does not have yet, under a heading that names their writer."""
    text = QUOTED_HEADERS.sub(heading_for, regex.sub(QUOTE_MARKS, "", quotation))
    text = regex.sub(rf"(?m)^({ATTRIBUTION})[ \t]*+$", lambda found: as_heading(found[1]), text)
    heading = as_heading("Quoted").strip()
    for paragraph in filter(None, map(str.strip, regex.split(r"\n\s*\n", text))):
        pairs = word_pairs(paragraph) or single_words(paragraph)
        if paragraph.startswith("# ") and "\n" not in paragraph:
            heading = paragraph
        elif sum(pair in known for pair in pairs) < QUOTED_ALREADY * len(pairs):
            yield from filter(None, [heading, paragraph])
            heading = ""


def single_words(text: str) -> list[int]:
    return [hash(word) for word in WORD.findall(text.casefold())]


def heading_for(fields: regex.Match[str]) -> str:
    wanted = (
        "From|Von|De|发件人",
        "Sent|Date|Gesendet|Envoyé|发送时间|日期",
        "Subject|Betreff|Objet|Asunto|主题",
    )
    found = (regex.search(FIELD.format(names), fields[0]) for names in wanted)
    return as_heading("Quoted from " + ", ".join(one[1].strip() for one in found if one))


def as_heading(text: str) -> str:
    return f"\n\n# {' '.join(text.split())[:LONGEST_HEADING]}\n\n"


def body_of(mail: EmailMessage, encoding: str) -> str:
    if (part := mail.get_body(("plain", "html"))) is None:
        return ""
    data = cast(bytes, part.get_payload(decode=True) or b"").replace(b"\0", b"")
    is_encoded = header(part, "content-transfer-encoding").lower() in ("base64", "quoted-printable")
    label = part.get_content_charset("") if is_encoded or not encoding else encoding
    text = decode(data, CHARSETS.get(label, label), errors="replace")
    if part.get_content_subtype() == "html":
        return markdown_of(text)
    return regex.sub(r"(?<!^--) \n(?!>)", " ", text) if part.get_param("format") == "flowed" else text
