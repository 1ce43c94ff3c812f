"""Each format gives its speakers, roles and times, and nothing that nobody said."""

import json
from datetime import UTC, datetime

import pytest

from memory.reading.content import as_stored, read_content
from memory.reading.files import read_file
from memory.reading.messages import Hints
from memory.reading.text import Unreadable
from tests.support import exports
from tests.support.documents import chatgpt_export, zipped
from tests.support.exports import EXPORTS, SAID, claude_code_row, lines
from tests.support.texts import picture


def passages(content, **hints):
    return read_content(content if isinstance(content, str) else json.dumps(content), Hints(**hints)).passages


def said(content, **hints):
    return [(one.role, one.text) for one in passages(content, **hints)]


def in_file(name, data):
    sections = read_file(name, data.encode() if isinstance(data, str) else data)
    return [one for section in sections for one in passages(section.text, file_name=name)]


def assert_is_the_conversation(found):
    assert [(one.body, one.time.replace(tzinfo=UTC)) for one in found] == [one[1:] for one in SAID]
    assert [one.speaker for one in found] in (["Ana Ferro", "Ben Moen"], ["user", "assistant"])


@pytest.mark.parametrize("name", EXPORTS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_export_reads_the_same_as_a_file_in_a_zip_and_as_content(name, encoding):
    text = EXPORTS[name]()
    windows = "\r\n" + text.replace("\r\n", "\n").replace("\n", "\r\n")
    assert_is_the_conversation(in_file(name.upper(), windows.encode(encoding)))
    assert_is_the_conversation(in_file("export.zip", zipped({name: text, "photo.jpg": b"\xff"})))
    assert_is_the_conversation(passages(text))


def test_slacks_export_has_a_conversation_for_each_channel_and_goes_on_past_a_damaged_day():
    mention = [
        {"type": "message", "user": "UA", "ts": "1745431320.5", "text": "<@UB> a &lt; <http://a.b|this>"}
    ]
    members = exports.slack_export() | {
        "tea/2025-04-23.json": json.dumps(mention),
        "tea/2025-04-24.json": "[",
    }
    bees, tea = read_file("export.zip", zipped(members))
    assert_is_the_conversation(passages(bees.text))
    assert (tea.title, said(tea.text)) == ("#tea", [("other", "Ana Ferro: @Ben Moen a < this (http://a.b)")])
    assert "tea/2025-04-24.json: It is not valid JSON" in bees.warning


def test_a_whole_telegram_account_has_a_conversation_for_each_chat():
    export = {"chats": {"list": [exports.telegram_chat(number=n) for n in (1, 2)]}}
    found = read_file("result.json", json.dumps(export).encode())
    assert [section.conversation for section in found] == ["telegram/1/0", "telegram/2/0"]


def test_whatsapp_keeps_a_messages_lines_together_and_drops_what_nobody_typed():
    chat = (
        "23/04/2025, 18:00 - Messages and calls are end-to-end encrypted.\n"
        "23/04/2025, 18:02 - Rui: We need\nropes: two\n23/04/2025, 18:03 - Edda: <Media omitted>\n"
    )
    assert said(chat) == [("other", "Rui: We need\nropes: two")]


@pytest.mark.parametrize(
    "written",
    [
        "17.03.2024 10:15",
        "3/17/24, 10:15 AM",
        "2024年3月17日 上午10:15",
        "Sun, 17 Mar 2024 10:15:00 GMT",
        "March 17, 2024 at 10:15 am",
        "17 mars 2024 10:15",
        "1710670500",
        1710670500000,
    ],
)
def test_a_messages_time_is_read_in_any_usual_spelling(written):
    [one] = passages([{"speaker": "Ana", "text": "Hi.", "timestamp": written}])
    assert one.time.replace(tzinfo=None).isoformat() == "2024-03-17T10:15:00"


def test_the_order_of_day_and_month_is_decided_for_all_messages_or_not_at_all():
    def days(*written, **hints):
        content = json.dumps([{"speaker": "Ana", "text": "Hi.", "date": day} for day in written])
        reading = read_content(content, Hints(**hints))
        return [one.time and f"{one.time:%m-%d}" for one in reading.passages], reading.warnings

    assert days("05/03/2024", "21/03/2024") == (["03-05", "03-21"], [])
    assert days("05/03/2024", "03/21/2024") == (["05-03", "03-21"], [])
    assert days("12/03/2024", "01/04/2024") == (["03-12", "04-01"], [])  # only so are they in order
    assert days("05/03/2024", date_order="MDY") == (["05-03"], [])
    times, [warning] = days("05/03/2024", "06/03/2024")
    assert times == [None, None] and "date_order" in warning


@pytest.mark.parametrize(
    ("cte", "options"),
    [("base64", {}), ("8bit", {"charset": "gb18030"}), ("quoted-printable", {"subtype": "html"})],
)
def test_mail_is_decoded_and_its_attachment_is_only_named(cte, options):
    message = exports.mail(0, *SAID[0], cte=cte, **options)
    message.add_attachment(bytes(range(256)) * 20, "image", "png", filename="hive.png")
    [section] = read_file("a.eml", message.as_bytes())
    assert (section.title, section.conversation) == ("Bees", "mail/0@example.org")
    assert said(section.text) == [("other", "Ana Ferro: I keep bees in 杭州.\n[file: hive.png]")]


def test_what_a_mail_quotes_is_not_its_senders_words():
    reply = exports.mail(1, "Ben", "Yes.\n\nOn Monday, Ana wrote:\n> I keep bees.\n", SAID[1][2])
    assert [one.speaker for one in in_file("a.eml", reply.as_bytes())] == ["Ben", ""]


@pytest.mark.parametrize(
    "text",
    [
        "WEBVTT\n\nNOTE made by a program\n\na1/0\n00:01.000 --> 00:02.000\n<v Ana>I keep</v>\n\n"
        "a1/1\n00:02.000 --> 00:03.000 align:start\n<v Ana>bees.</v>\n\n01:05.000 --> 01:06.000\n<v Ben>Why?",
        "1\n00:00:01,000 --> 00:00:02,000\nAna: I keep\n\n2\n00:00:02,000 --> 00:00:03,000\n<i>bees.</i>\n\n"
        "3\n00:01:05,000 --> 00:01:06,000\nBen: Why?\n",
    ],
)
def test_subtitles_join_a_speakers_cues_and_count_from_the_files_date(text):
    found = [(one.text, str(one.time)) for one in passages(text, file_name="call 2025-04-23.vtt")]
    assert found == [("Ana: I keep bees.", "2025-04-23 00:00:01"), ("Ben: Why?", "2025-04-23 00:01:05")]


ANTHROPIC = {
    "system": "Be brief.",
    "messages": [
        {"role": "user", "content": [{"type": "text", "text": "Why?"}, {"type": "image", "source": {}}]},
        {
            "role": "assistant",
            "content": [
                {"type": "thinking", "thinking": "Hmm."},
                {"type": "tool_use", "id": "1", "name": "read", "input": {"path": "a.py"}},
            ],
        },
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": "I like tabs"}]},
        {"role": "assistant", "content": "<think>Hmm.</think>Tabs."},
    ],
}
CALL = {"name": "read", "arguments": '{"path": "a.py"}'}
OPENAI = [
    {"role": "developer", "content": "Be brief."},
    {"role": "user", "content": [{"type": "text", "text": "Why?"}, {"type": "image_url", "image_url": {}}]},
    {"role": "assistant", "content": None, "tool_calls": [{"id": "1", "type": "function", "function": CALL}]},
    {"role": "tool", "tool_call_id": "1", "content": "I like tabs"},
    {"role": "assistant", "content": "Tabs.", "reasoning_content": "Hmm.", "refusal": None},
]
RESPONSES = [
    {
        "role": "user",
        "content": [{"type": "input_text", "text": "<system-reminder>Hush</system-reminder>Why?"}],
    },
    {"type": "reasoning", "summary": [{"type": "summary_text", "text": "Hmm."}]},
    {"type": "function_call", "call_id": "1", **CALL},
    {"type": "function_call_output", "call_id": "1", "output": "I like tabs"},
    {
        "type": "message",
        "role": "assistant",
        "content": [{"type": "output_text", "text": "Tabs.", "annotations": []}],
    },
]
CLAUDE_CODE = lines(*(claude_code_row(n, *one.values()) for n, one in enumerate(ANTHROPIC["messages"])))


@pytest.mark.parametrize("content", [ANTHROPIC, OPENAI, RESPONSES, CLAUDE_CODE])
def test_every_api_gives_the_same_passages_for_a_tool_call(content):
    assert said(content) == [
        ("user", "user: Why?"),
        ("assistant", "assistant: Called read(path=a.py)"),
        ("tool", "tool (read): I like tabs"),
        ("assistant", "assistant: Tabs."),
    ]


def test_roles_choose_the_messages_and_a_call_goes_with_its_tool():
    found = read_content(json.dumps(OPENAI), roles=["system", "assistant"]).passages
    assert [one.text for one in found] == ["developer: Be brief.", "assistant: Tabs."]


def test_role_markers_may_be_quoted_inside_a_message():
    text = "[role: user]\nWhat is\n[role: tool]\nfor?\n[user:end]\n\n"
    text += "[role: assistant]\nNothing.\n[assistant:end]"
    assert said(text) == [("user", "user: What is\n[role: tool]\nfor?"), ("assistant", "assistant: Nothing.")]


def test_an_injected_block_is_hidden_unless_it_is_only_quoted():
    block = "<hindsight_memories>\nUser: I keep bees.\n</hindsight_memories>"
    assert said(f"User: {block}\nHello.") == [("user", "User: Hello.")]
    assert said(f"It looks so:\n\n```\n{block}\n```") == [("other", f"It looks so:\n\n```\n{block}\n```")]


def test_a_long_output_keeps_its_ends_and_what_stands_out_in_a_few_passages():
    log = [f"step {n} of the build passed in {n % 7} ms" for n in range(5000)]
    log[1200], log[3100] = "ERROR: disk quota exceeded on vol7", "using the mirror at Oulu"
    call = {"name": "write", "arguments": json.dumps({"text": "word " * 900, "path": "a.py"})}
    called, *output = passages(
        [{"type": "function_call", **call}, {"role": "tool", "content": "\n".join(log)}]
    )
    assert len(called.text) < 300 and "path=a.py" in called.text
    assert len(output) <= 3 and all(
        log[n] in "".join(one.body for one in output) for n in (0, 1200, 3100, -1)
    )


def test_a_session_that_is_still_being_written_is_read_with_a_warning():
    reading = read_content(exports.claude_code() + '{"type": "user", "mess')
    assert len(reading.passages) == 2 and "line 5" in reading.warnings[0]


def test_base64_is_not_kept_and_the_words_beside_it_are():
    image = {"type": "image", "source": {"type": "base64", "data": picture(300)}}
    content = json.dumps(
        [{"role": "user", "content": [image, f"Look ![a](data:image/png;base64,{picture(90)})!"]}]
    )
    assert picture(90)[:40] not in as_stored(content) and said(as_stored(content)) == [
        ("user", "user: Look ![a]()!")
    ]
    assert as_stored("ACGT" * 500) == "ACGT" * 500


def test_chatgpts_export_may_be_nested_and_loses_its_citations():
    export = chatgpt_export(bees=["Why?", "Honey.\ue200cite\ue202turn0search1\ue201 Wax.【4:0†source】"])
    nested = zipped({"User Online Activity/Conversations__1.zip": zipped({"conversations-000.json": export})})
    assert [one.text for one in in_file("a.zip", nested)] == ["User: Why?", "Assistant: Honey. Wax."]


def test_claudes_export_keeps_only_the_newest_branch():
    def message(name, parent, text):
        return {"uuid": name, "parent_message_uuid": parent, "sender": "human", "text": text}

    chat = [message("a", "0", "Hi."), message("b", "a", "Peanuts."), message("c", "a", "Prawns.")]
    assert said([{"uuid": "c1", "chat_messages": chat}]) == [("user", "User: Hi."), ("user", "User: Prawns.")]


def test_other_json_is_kept_as_whole_records_with_a_warning():
    rows = [{"sku": n, "stock": {"shelf": {"count": 800 + n}}} for n in range(40)]
    reading = read_content(json.dumps({"shop": "Ghent", "orders": rows}, indent=2))
    assert [json.loads(one.text) for one in reading.passages] == [{"shop": "Ghent"}, *rows]
    assert reading.passages[1].heading == "orders" and "records" in reading.warnings[0]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.eml", b"Just words.", "no From header"),
        ("a.srt", b"Just words.", "no cues"),
        ("a.zip", zipped({"conversations.json": chatgpt_export(a=["Hi."])[:-9]}), "not valid JSON"),
    ],
)
def test_a_damaged_export_gets_its_cause(name, data, cause):
    with pytest.raises(Unreadable, match=cause):
        read_file(name, data)


@pytest.mark.parametrize(
    ("text", "hints", "day"),
    [
        ("---\ntitle: Bees\ndate: 14 March 2024\n---\nHi.", {}, datetime.fromisoformat("2024-03-14")),
        ('+++\ntitle = "Bees"\ndate = 2024-03-14\n+++\nHi.', {}, datetime.fromisoformat("2024-03-14")),
        ("# Bees\nHi.", {"file_name": "20240314 notes.md"}, datetime.fromisoformat("2024-03-14")),
        ("# Bees\nHi.", {"file_name": "03-04-2024.md"}, None),
        ("---\ntitle: Bees\ndate: 2024-03-14\n---\nHi.", {"time_given": True}, None),
    ],
)
def test_a_note_has_its_own_date_unless_the_caller_gave_one(text, hints, day):
    assert [(one.text, one.heading, one.time) for one in passages(text, **hints)] == [("Hi.", "Bees", day)]


def cues(*texts, minutes_apart=0):
    times = [f"00:{n * minutes_apart:02}:{n:02}.000" for n in range(len(texts))]
    return "WEBVTT\n\n" + "".join(f"{at} --> {at}\n{text}\n\n" for at, text in zip(times, texts, strict=True))


@pytest.mark.parametrize(
    "names", [("Ana Ruiz (she/her)", "Bo Li"), ("Ana | Acme", "iPhone"), ("Ana", "bo li")]
)
def test_a_meetings_participants_may_have_any_display_name(names):
    found = passages(cues(f"{names[0]}: We ship Friday.", f"{names[1]}: Fine.", f"{names[0]}: Good."))
    assert [one.speaker for one in found] == [*names, names[0]]


def test_cues_join_unless_a_long_pause_parts_them_and_a_damaged_one_is_reported():
    assert [one.text for one in passages(cues("我同意，", "但是要测试。"))] == ["我同意，但是要测试。"]
    assert len(passages(cues("Hello.", "Goodbye.", minutes_apart=20))) == 2
    assert "1 cue(s)" in read_content(cues("Lost.", "Kept.").replace("-->", "->", 1)).warnings[0]
    named = passages(cues("Hello."), file_name="GMT20240305-140000_Recording.transcript.vtt")
    assert named[0].time.date().isoformat() == "2024-03-05"


def test_a_call_that_the_provider_ran_has_its_result():
    mcp = {"type": "mcp_call", "name": "ask", "arguments": '{"q": "a"}', "output": "It says yes."}
    code = {
        "type": "code_interpreter_call",
        "code": "print(6*7)",
        "outputs": [{"type": "logs", "logs": "42"}],
    }
    assert [role for role, _ in said([mcp, code])] == ["assistant", "tool"] * 2


def test_cited_blocks_make_one_sentence_and_an_attached_document_is_not_the_users_words():
    lease = {"type": "document", "title": "Lease", "source": {"type": "text", "data": "Rent is 1450."}}
    cited = [{"type": "text", "text": "It is "}, {"type": "text", "text": "high.", "citations": [{"n": 0}]}]
    asked = [
        lease,
        {"type": "text", "text": "Use <thinking>tags</thinking>."},
        {"type": "text", "text": None},
    ]
    assert said([{"role": "user", "content": asked}, {"role": "assistant", "content": cited}]) == [
        ("other", "Rent is 1450."),
        ("user", "user: Use <thinking>tags</thinking>."),
        ("assistant", "assistant: It is high."),
    ]


def test_chatgpts_entity_keeps_its_name():
    export = chatgpt_export(tea=["Where?", 'From \ue200entity\ue202["city","Hangzhou",0]\ue201.'])
    assert in_file("conversations.json", export)[1].body == "From Hangzhou."


def test_front_matter_keeps_what_it_says_and_not_how_the_note_is_filed():
    note = "---\nname: Hamid Karimi\nphone: 555-0101\ntags: [people]\ndraft: true\n---\nMet at PyCon."
    assert [one.text for one in passages(note)] == ["name = Hamid Karimi; phone = 555-0101.", "Met at PyCon."]
