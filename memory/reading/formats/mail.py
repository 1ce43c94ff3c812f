"""Reads `.eml` and `.mbox` files with the standard library. A thread is a conversation."""

import email
import email.policy
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from email.message import EmailMessage, MIMEPart
from email.utils import parseaddr, parsedate_to_datetime
from typing import cast

import regex

from memory.language.times import usable
from memory.reading.formats.pages import read_html
from memory.reading.messages import Conversation, Hints, Message, speaker_name
from memory.reading.text import Unreadable, decode

SEPARATOR = rb"(?:\A|(?<=\n))From \S+ +\w{3} \w{3} [^\n]*\d{4}[^\n]*\n"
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
    return [conversation(thread, encoding) for thread in threads(mails)]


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
    name, address = parseaddr(header(mail, "from"))
    time = None
    with suppress(ValueError, TypeError, OverflowError):
        time = usable(parsedate_to_datetime(header(mail, "date")))
    return Message("", speaker_name(name or address), time=time)


def conversation(thread: list[EmailMessage], encoding: str) -> Conversation:
    messages: list[Message] = []
    known: set[str] = set()
    for mail in thread:
        answers_one_here = not known.isdisjoint(ids_in(mail, "references", "in-reply-to"))
        messages += messages_in(mail, encoding, keeps_quotations=not answers_one_here)
        known.add(id_of(mail))
    subject = REPLY_PREFIX.sub("", header(thread[0], "subject"))
    return Conversation(messages, f"mail/{id_of(thread[0])}", subject, messages[0].time)


def messages_in(mail: EmailMessage, encoding: str, keeps_quotations: bool) -> Iterator[Message]:
    """Yields what the sender wrote, and then what they quoted, which is not their words."""
    sender, body = sender_of(mail), body_of(mail, encoding)
    own = regex.sub(r"\n{3,}", "\n\n", QUOTATION.sub("\n", body)).strip()
    files = [f"[file: {name}]" for part in mail.walk() if (name := part.get_filename())]
    yield Message("\n".join([own or header(mail, "subject"), *files]), sender.speaker, time=sender.time)
    if keeps_quotations:
        for quotation in QUOTATION.findall(body):
            yield Message(regex.sub(r"(?m)^(?:> ?)+", "", quotation).strip(), time=sender.time)


def body_of(mail: EmailMessage, encoding: str) -> str:
    if (part := mail.get_body(("plain", "html"))) is None:
        return ""
    data = cast(bytes, part.get_payload(decode=True) or b"")
    is_encoded = header(part, "content-transfer-encoding").lower() in ("base64", "quoted-printable")
    charset = part.get_content_charset() if is_encoded or not encoding else encoding
    try:
        text = decode(data, "gb18030" if charset in ("gb2312", "gbk") else charset).text
    except Unreadable:
        text = data.decode(errors="replace")
    if part.get_content_subtype() == "html":
        return read_html(text)[0].text
    return regex.sub(r"(?<!^--) \n(?!>)", " ", text) if part.get_param("format") == "flowed" else text
