"""Every message comes out once, and all that is left out is counted."""

import gzip
import json
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.reading.content import read_content
from memory.reading.files import read_file
from memory.reading.left_out import warnings_of
from memory.reading.zips import zstd
from tests.memory.reading.test_formats import assert_is_the_conversation, in_file, said
from tests.support import exports
from tests.support.documents import zipped
from tests.support.exports import EXPORTS, claude_code_row, lines

NAMES = [
    *('Robert "Bob" Smith', "System", "developer", "Left Eye", "Ana added", "Ben (work)", "O'Neil, Jo"),
    *("+44 7700 900123", "林小禾", "Zoë 🐝", "محمد", "Tool", "Team to Win"),
]
WORDS = [
    *("bees", "杭州", "null", "<3", "<b>", "&amp;", '"', ",", ";", "é", "🐝", "changed", "image omitted"),
    *("System: up", "<think>no</think>", "\u200e", "\u200f", "\ufeff", "\u200b", "\nand", "12:30", "- ", "#"),
]
UNSEEN = dict.fromkeys(map(ord, "\u200e\u200f\ufeff\u200b"))
AGENTS = ("5d1c.jsonl", "rollout.jsonl", "session.jsonl")
turns = st.lists(
    st.tuples(st.sampled_from(NAMES), st.lists(st.sampled_from(WORDS), max_size=4)), min_size=2, max_size=6
)


def plain(text):
    return " ".join(text.translate(UNSEEN).split())


@pytest.mark.parametrize("name", [name for name in EXPORTS if name != "day.json"])
@settings(max_examples=40)
@given(turns)
def test_whatever_the_names_and_words_each_message_comes_out_once(name, turns):
    start, is_agents = datetime(2025, 4, 23, 18, tzinfo=UTC), name in AGENTS
    sent = [
        (
            who,
            f"{' '.join(w for w in words if not (is_agents and 'think' in w))} no. {n}",
            start + timedelta(minutes=n),
        )
        for n, (who, words) in enumerate(turns)
    ]
    found = in_file(name, EXPORTS[name](sent))
    assert [(plain(one.body), one.time.replace(tzinfo=UTC)) for one in found] == [
        (plain(text), time) for _, text, time in sent
    ]
    assert is_agents or [one.speaker for one in found] == [who for who, _, _ in sent]


def left_out(name, data):
    return warnings_of(read_file(name, data.encode() if isinstance(data, str) else data)[0].left_out)


def test_what_is_left_out_is_counted_for_the_whole_file():
    assert left_out("a.json", exports.discord()) == ["Left out: 1 notice(s) from the app"]
    assert left_out(
        "a.zip", zipped({"a.json": exports.discord(), "b.csv": exports.wechat(), "c.json": "{}"})
    ) == [
        "Left out: 1 notice(s) from the app, 1 message(s) with no text, such as pictures,"
        " 1 file(s) in the ZIP with no conversation"
    ]
    assert left_out("a.jsonl", exports.codex()) == [
        "Left out: 1 block(s) that a program added, 1 system prompt(s)"
    ]


def test_the_reply_has_the_count(api):
    done = api.finished(api.upload("files/retain", {"a.json": exports.discord().encode()}))
    assert done["result_metadata"]["warning"] == "Left out: 1 notice(s) from the app"
    assert api.retain("System: You are kind.\nUser: Hello.")["warnings"] == ["Left out: 1 system prompt(s)"]


def test_an_iphones_mark_alone_drops_nothing():
    chat = (
        "[23/04/2025, 18:00:00] Edda: \u200eMessages and calls are end-to-end encrypted.\n"
        "\u200e[23/04/2025, 18:01:00] Edda: \u200eBild weggelassen\n"
        "[23/04/2025, 18:02:00] Edda: \u200eThe ferry goes at seven\n"
        "\ufeff[23/04/2025, 18:03:00] Rui: Good.\n"
    )
    assert [text for _, text in said(chat)] == ["Edda: The ferry goes at seven", "Rui: Good."]


@pytest.mark.parametrize(
    "content",
    [
        "Server notes\n\nUser: backup\nSystem: Ubuntu 22.04\nThe disk is nearly full.",
        "User: What do I run?\nAssistant: Your machine:\nSystem: Ubuntu 22.04",
        [{"name": "Ana", "role": "developer", "message": "I run Ubuntu 22.04"}],
        [{"speaker": "System", "text": "Ubuntu 22.04 is up"}, {"speaker": "Ana", "text": "Good."}],
    ],
)
def test_what_only_looks_like_a_system_prompt_is_kept(content):
    assert "Ubuntu 22.04" in str(said(content))


def test_what_the_user_types_during_claude_codes_turn_is_theirs():
    def queued(number, mode, text):
        attachment = {"type": "queued_command", "commandMode": mode, "prompt": text}
        return claude_code_row(number, "attachment", "", attachment=attachment, message=None)

    words = "The user doesn't want to proceed with this tool use. To tell you how, the user said:\nUse pnpm."
    result = {"type": "tool_result", "tool_use_id": "t", "content": words}
    rows = [
        claude_code_row(1, "user", [result | {"is_error": True}, result]),
        queued(2, "prompt", "No red."),
        queued(3, "task-notification", "A task ended."),
    ]
    assert [text for role, text in said(lines(*rows)) if role == "user"] == [
        "user: Use pnpm.",
        "user: No red.",
    ]


def test_codexs_own_blocks_and_another_agent_are_not_the_user():
    parts = ["<recommended_plugins>Calendar</recommended_plugins>", "# AGENTS.md instructions\nNo.", "Go."]
    message = {"type": "message", "role": "user", "content": [{"text": text} for text in parts]}
    for source, role in [("cli", "user"), ({"subagent": "review"}, "assistant")]:
        meta = {"type": "session_meta", "payload": {"id": "a", "source": source}}
        assert said(lines(meta, {"type": "response_item", "payload": message})) == [(role, f"{role}: Go.")]
    for suffix, packing in [("zst", zstd), ("gz", gzip)]:
        assert_is_the_conversation(in_file(f"a.jsonl.{suffix}", packing.compress(exports.codex().encode())))


def test_takeout_is_read_as_json_or_as_a_page_in_any_language():
    record = {
        "header": "Gemini Apps",
        "time": "2025-10-06T08:30:00Z",
        "safeHtmlItem": [{"html": "<p>5 cm.</p>"}],
    }
    page = (
        '<html><body><div class="outer-cell"><p class="mdl-typography--title">Gemini Apps</p>'
        '<div class="content-cell">Prompted&nbsp;How deep?<br>'
        "Oct 6, 2025, 8:30:00 AM UTC<br><p>5 cm.</p></div></div>"
    )
    files = [
        ("a.json", json.dumps([record | {"title": f"{own}How deep?"}]))
        for own in ("Prompted ", "Eingegebener Prompt: ")
    ]
    for name, data in [*files, ("MyActivity.html", page)]:
        found = [(one.text, one.time.hour) for one in in_file(name, data)]
        assert found == [("user: How deep?", 8), ("assistant: 5 cm.", 8)]


@pytest.mark.parametrize(
    "line", ["00:05:16\t{}:\t{}\n", "00:05:16\t From  {} : {}\n", "00:05:16 From {} to Everyone:\n\t{}\n"]
)
def test_zooms_chat_counts_from_the_date_in_its_name(line):
    found = in_file(
        "GMT20250423 chat.txt", line.format("Hana Bell", "I take notes.") + line.format("欧阳", "好")
    )
    assert [(one.text, str(one.time)) for one in found] == [
        (text, "2025-04-23 00:05:16") for text in ("Hana Bell: I take notes.", "欧阳: 好")
    ]


def test_a_log_is_no_chat():
    for line in ("2025-04-23 18:02:0{} worker started\n", "10:00:0{}\tINFO:\tstarted\n"):
        assert read_content("".join(map(line.format, range(5)))).is_plain


def test_notions_pages_are_documents_with_their_own_ids():
    key, other = "0a1b" * 8, "2c3d" * 8
    members = {
        f"Garden {key}.md": f"# Garden\n\nSee [Tools](Tools%20{other}.csv).",
        f"Garden/Tools {other}_all.csv": "name,count\nrake,1\nhoe,2",
        f"Garden/Tools {other}.csv": "name\nrake",
    }
    found = read_file("export.zip", zipped({"Part-1.zip": zipped(members)}))
    assert [(one.conversation, one.title, one.text) for one in found] == [
        (f"notion/{key}", "Garden", "# Garden\n\nSee [Tools]."),
        (f"notion/{other}", "Tools", "name = rake; count = 1.\n\nname = hoe; count = 2."),
    ]


def test_a_lists_archive_has_each_mail_with_its_writer():
    archive = "".join(
        f"From a at example.org  Mon Mar  3 09:00:00 2025\nFrom: a at example.org ({name})\nSubject: Hall\n"
        f"Date: Mon, 3 Mar 2025 09:0{n}:00 +0100\n\nFrom Monday on, no. {n}\n\n"
        for n, name in enumerate(["Roth, Ines", "=?utf-8?q?Zo=C3=AB?="])
    )
    assert [one.text for one in in_file("a.mbox", archive)] == [
        "Roth, Ines: From Monday on, no. 0",
        "Zoë: From Monday on, no. 1",
    ]


def test_a_quotation_is_left_out_only_if_the_thread_has_its_words():
    quoted = (
        "-----Original Message-----\nFrom: Cy <c@example.org>\nSent: Monday\nTo: A <a@b.c>;\nB <b@b.c>\n\n"
    )
    first, second = exports.SAID
    text = f"Yes.\n\n{quoted}{first[1]}\n\nThe honey is sold."
    found = in_file("a.mbox", exports.mbox([first, ("Ben", text, second[2])]))
    assert [(one.heading, one.text) for one in found[1:]] == [
        ("", "Ben: Yes."),
        ("Quoted from Cy, Monday", "The honey is sold."),
    ]


@pytest.mark.parametrize(
    "diary",
    [
        "13/03/2024, 09:00 - A migraine\n13/03/2024, 12:00 - Lunch: soup\n14/03/2024, 12:00 - Lunch: salad",
        "2024-03-13 09:00 晴\n去了医院。\n\n2024-03-14 21:00 雨\n看书。\n\n2024-03-15 21:00 晴\n跑步。",
    ],
)
def test_a_diary_is_no_chat(diary):
    assert plain(" ".join(one.text for one in read_content(diary).passages)) == plain(diary)


def test_a_dated_line_inside_a_message_stays_in_it():
    chat = "2024-03-13 9:01:01 张三(1234567)\n几点\n\n"
    chat += "2024-03-13 9:02:01 李四(7654321)\n改为\n2024-03-20 18:00:00 老地方见"
    assert [one.body for one in in_file("a.txt", chat)] == ["几点", "改为\n2024-03-20 18:00:00 老地方见"]


def test_zooms_chat_goes_on_past_midnight():
    chat = "23:59:30 From Ana to Everyone: Late.\n00:02:01 From Cy to Everyone: Later."
    assert [one.time.day for one in in_file("zoom 2024-03-13.txt", chat)] == [13, 14]


def test_discords_embeds_forwards_and_text_export_are_read():
    row = {"author": {"name": "Ana"}, "timestamp": "2024-03-13T09:00:00Z", "isPinned": False, "content": ""}
    embed = {"title": "Outage", "fields": [{"name": "ETA", "value": "5pm"}]}
    rows = [row | {"embeds": [embed]}, row | {"forwardedMessage": {"content": "Party on Saturday"}}]
    found = in_file("a.json", json.dumps({"messages": rows}))
    assert [one.body for one in found] == ["[embed] Outage; ETA = 5pm", "[forwarded] Party on Saturday"]
    rule = "=" * 62
    text = (
        f"{rule}\nGuild: Bees\nChannel: general\n{rule}\n\n[3/13/2024 9:00 AM] ana\nHello.\n\n\n"
        f"[3/13/2024 9:01 AM] bob\nHi.\n\n\n{rule}\nExported 2 message(s)\n{rule}\n"
    )
    assert [(one.text, one.time.minute) for one in in_file("a.txt", text)] == [
        ("ana: Hello.", 0),
        ("bob: Hi.", 1),
    ]


def test_an_answer_between_a_mails_quoted_lines_keeps_its_question():
    mail = "From: Bob <b@example.org>\nSubject: Re: Plan\n\n> Can you do Friday?\nNo.\n> Is it 40k?\nYes.\n"
    assert plain(in_file("a.eml", mail)[0].body) == "(asked: Can you do Friday?) No. (asked: Is it 40k?) Yes."
