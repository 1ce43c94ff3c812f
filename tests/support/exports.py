"""One short conversation, as each program exports it. The shapes are their makers'."""

import json
from datetime import UTC, datetime
from email.message import EmailMessage
from email.utils import format_datetime

SAID = [
    ("Ana Ferro", "I keep bees in 杭州.", datetime(2025, 4, 23, 18, 2, tzinfo=UTC)),
    ("Ben Moen", "How many hives?", datetime(2025, 5, 4, 9, 15, tzinfo=UTC)),
]
ROLES = ["user", "assistant"]


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def claude_code_row(number, role, content, **fields):
    return {
        "parentUuid": f"u{number - 1}",
        "sessionId": "5d1c",
        "cwd": "shop",
        "type": role,
        "uuid": f"u{number}",
        "message": {"role": role, "content": content},
        "timestamp": "2026-02-03T09:00:00.000Z",
    } | fields


def claude_code(said=SAID):
    rows = [
        claude_code_row(n, ROLES[n % 2], text, timestamp=time.isoformat())
        for n, (_, text, time) in enumerate(said)
    ]
    caveat = claude_code_row(-1, "user", "Caveat: local commands follow.", isMeta=True)
    return lines({"type": "summary", "summary": "Bees", "leafUuid": "u1"}, caveat, *rows)


def codex(said=SAID):
    def row(time, kind, **payload):
        return {"timestamp": time.isoformat(), "type": kind, "payload": payload}

    def item(time, role, text):
        return row(
            time, "response_item", type="message", role=role, content=[{"type": "input_text", "text": text}]
        )

    start = said[0][2]
    rows = [
        row(start, "session_meta", id="a1"),
        item(start, "developer", "Be brief."),
        item(start, "user", "<environment_context>\n<cwd>bot</cwd>\n</environment_context>"),
    ]
    for n, (_, text, time) in enumerate(said):
        event = row(time, "event_msg", type=("user_message", "agent_message")[n % 2], message=text)
        rows += [item(time, ROLES[n % 2], text), event][:: -1 if n % 2 else 1]
        rows.append(row(time, "event_msg", type="token_count"))
    return lines(*rows)


def slack(said=SAID, profiles=True):
    rows = [
        {"type": "message", "user": f"U{who[0]}", "ts": f"{time.timestamp():.6f}", "text": text}
        | ({"user_profile": {"real_name": who}} if profiles else {})
        for who, text, time in said
    ]
    joined = {
        "type": "message",
        "subtype": "channel_join",
        "user": "UA",
        "ts": "1700000000.1",
        "text": "joined",
    }
    return json.dumps([joined, *rows], indent=4)


def slack_export(said=SAID):
    users = [{"id": f"U{who[0]}", "profile": {"real_name": who}} for who, _, _ in SAID]
    days = {f"bees/{one[2].date()}.json": slack([one], profiles=False) for one in said}
    return {"users.json": json.dumps(users), "channels.json": "[]", **days}


def telegram_chat(said=SAID, number=41):
    rows = [
        {
            "id": n,
            "type": "message",
            "date": time.replace(tzinfo=None).isoformat(),
            "date_unixtime": str(int(time.timestamp())),
            "from": who,
            "from_id": "user1",
            "text": [text[:3], {"type": "bold", "text": text[3:]}],
        }
        for n, (who, text, time) in enumerate(said)
    ]
    return {"name": "Bees", "type": "private_group", "id": number, "messages": rows}


def telegram(said=SAID):
    return json.dumps(telegram_chat(said), indent=1)


def whatsapp(header, said=SAID):
    return "".join(f"{time.strftime(header)}{who}: {text}\r\n" for who, text, time in said)


def mail(number, who, text, time, cte="quoted-printable", **options):
    message = EmailMessage()
    message["From"], message["Date"] = f"{who} <{number}@example.org>", format_datetime(time)
    message["Subject"], message["Message-ID"] = "Re: Bees" if number else "Bees", f"<{number}@example.org>"
    if number:
        message["In-Reply-To"] = f"<{number - 1}@example.org>"
    message.set_content(text, cte=cte, **options)
    return message


def mbox(said=SAID):
    quoted = "\n\nOn Wednesday, somebody wrote:\n> What came before.\n"
    mails = [mail(n, who, text + quoted * bool(n), time) for n, (who, text, time) in enumerate(said)]
    return "".join(f"From x@example.org Wed Apr 23 18:02:00 2025\n{one.as_string()}\n" for one in mails)


EXPORTS = {
    "5d1c.jsonl": claude_code,
    "rollout.jsonl": codex,
    "day.json": slack,
    "result.json": telegram,
    "_chat.txt": lambda said=SAID: whatsapp("[%d/%m/%Y, %H:%M:%S] ", said),
    "android.txt": lambda said=SAID: whatsapp("%m/%d/%y, %I:%M\u202f%p - ", said),
    "german.txt": lambda said=SAID: whatsapp("%d.%m.%y, %H:%M - ", said),
    "chinese.txt": lambda said=SAID: whatsapp("%Y/%m/%d %H:%M - ", said),
    "all.mbox": mbox,
}
