"""One short conversation, as each program exports it. The shapes are their makers'."""

import csv
import html
import io
import json
from datetime import UTC, datetime
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import format_datetime
from textwrap import indent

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
    message["From"], message["Date"] = Address(who, str(number), "example.org"), format_datetime(time)
    message["Subject"], message["Message-ID"] = "Re: Bees" if number else "Bees", f"<{number}@example.org>"
    if number:
        message["In-Reply-To"] = f"<{number - 1}@example.org>"
    message.set_content(text, cte=cte, **options)
    return message


def mbox(said=SAID):
    def quoted(n):
        return f"\n\nOn Wednesday, somebody wrote:\n{indent(said[n - 1][1], '> ')}\n" if n else ""

    mails = [mail(n, who, text + quoted(n), time) for n, (who, text, time) in enumerate(said)]
    return "".join(f"From x@example.org Wed Apr 23 18:02:00 2025\n{one.as_string()}\n" for one in mails)


def table(header, rows):
    csv.writer(text := io.StringIO()).writerows([header.split(), *rows])
    return text.getvalue()


def discord(said=SAID):
    rows = [
        {
            "type": "Default",
            "timestamp": str(time),
            "isPinned": False,
            "content": text,
            "author": {"name": who},
        }
        for who, text, time in said
    ]
    call = rows[0] | {"type": "Call", "content": "Started a call."}
    return json.dumps({"guild": {"name": "Makers"}, "channel": {"name": "bees"}, "messages": [call, *rows]})


def discord_csv(said=SAID):
    rows = ([7, who, time.isoformat(), text, "", ""] for who, text, time in said)
    return table("AuthorID Author Date Content Attachments Reactions", rows)


def messenger(said=SAID):
    rows = [
        {"sender_name": who, "timestamp_ms": int(1000 * time.timestamp()), "content": text}
        for who, text, time in reversed(said)
    ]
    export = json.dumps({"participants": [], "messages": rows, "title": "Bees"}, ensure_ascii=False)
    return json.dumps(json.loads(export.encode().decode("latin-1")))


def wechat(said=SAID):
    rows = [[1, "文本", 0, who, text, f"{time:%Y/%m/%d %H:%M}"] for who, text, time in said]
    return table(
        "id type_name is_sender talker msg CreateTime", [*rows, [2, "图片", 0, "a", "图片", rows[0][-1]]]
    )


def memotrace(said=SAID):
    rows = ([1, 0, int(time.timestamp()), text, "", who] for who, text, time in said)
    return table("Type IsSender CreateTime StrContent Remark NickName", rows)


def qq(said=SAID):
    opening = "消息记录（此消息记录为文本格式，不支持重新导入）\n\n"
    opening += "====\n消息分组:我的群聊\n====\n消息对象:养蜂\n====\n\n"
    return opening + "".join(f"{time:%Y-%m-%d %H:%M:%S} {who}(10001)\n{text}\n\n" for who, text, time in said)


def zoom(said=SAID):
    return "".join(
        f"{time:%Y-%m-%d %H:%M:%S} From {who} to Everyone:\n{indent(text, chr(9))}\n"
        for who, text, time in said
    )


def telegram_page(said=SAID):
    rows = (
        f'<div class="message default clearfix"><div class="initials">A</div><div class="body">'
        f'<div class="pull_right date details" title="{time:%d.%m.%Y %H:%M:%S} UTC+00:00">9:00</div>'
        f'<div class="from_name">{html.escape(who)}</div><div class="text">{as_html(text)}</div></div></div>'
        for who, text, time in said
    )
    return f'<html><div class="history"><div class="message service">1 May</div>{"".join(rows)}</div>'


def as_html(text):
    return html.escape(text).replace("\n", "<br>")


def gemini(said=SAID):
    rows = [
        {
            "id": f"m{n}",
            "timestamp": str(time),
            "type": ("user", "gemini")[n % 2],
            "content": [{"text": text}],
        }
        for n, (_, text, time) in enumerate(said)
    ]
    undone = [rows[0] | {"id": "x", "content": "Undone."}, {"$rewindTo": "x"}]
    return lines({"sessionId": "g1", "projectHash": "ab"}, rows[0] | {"content": ""}, *rows, *undone)


EXPORTS = {
    "session.jsonl": gemini,
    "discord.json": discord,
    "discord.csv": discord_csv,
    "message_1.json": messenger,
    "wechat.csv": wechat,
    "memotrace.csv": memotrace,
    "qq.txt": qq,
    "meeting_saved_chat.txt": zoom,
    "messages.html": telegram_page,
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
