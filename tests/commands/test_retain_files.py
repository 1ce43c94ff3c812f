import json

import pytest
from django.core.management import CommandError, call_command

from tests.support import exports
from tests.support.documents import chatgpt_export, pdf, word
from tests.support.processes import command


@pytest.fixture
def folder(tmp_path):
    files = {
        "notes.md": "张伟对花生过敏。".encode("gb18030"),
        "deep/er/plan.docx": word("Ana keeps bees."),
        "deep/conversations.json": chatgpt_export(oboe=["I play the oboe."]),
        "photo.jpg": b"\xff\xd8",
        ".git/config.txt": b"Hidden.",
        "~$plan.docx": b"Word has it open.",
    }
    for name, data in files.items():
        (path := tmp_path / "papers" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    return tmp_path / "papers"


def test_running_again_sends_only_what_changed_from_wherever_it_is_run(api, folder, llm, monkeypatch):
    said = command("retain", folder, "--bank", api.bank)
    assert "Retained 3 file(s)" in said and "other kinds: .jpg" in said
    assert sorted(llm.passages) == ["Ana keeps bees.", "User: I play the oboe.", "张伟对花生过敏。"]
    (folder / "notes.md").write_text("李娜住在上海。")
    monkeypatch.chdir(folder / "deep")
    assert (
        "Retained 1 file(s)" in (said := command("retain", "..", "--bank", api.bank)) and "2 had not" in said
    )
    assert llm.passages[3:] == ["李娜住在上海。"] and api.get("documents")["total"] == 3
    assert "Retained 3 file(s)" in command("retain", folder, "--bank", api.bank, "--tag", "new")
    assert len(llm.passages) == 4 and all(memory["tags"] == ["new"] for memory in api.memories())


def test_one_bad_file_does_not_stop_a_folder(api, folder):
    (folder / "a-locked.pdf").write_bytes(pdf("Secret.", password="pw"))
    (folder / "broken-link.txt").symlink_to(folder / "gone")
    with pytest.raises(
        CommandError, match=r"(?s)2 could not.*a-locked\.pdf: .*password.*link\.txt: No such file"
    ):
        command("retain", folder, "--bank", api.bank, "--document-id", "papers")
    assert sorted(row["id"] for row in api.get("documents")["items"]) == [
        "papers/chatgpt/oboe",
        "papers/deep/er/plan.docx",
        "papers/notes.md",
    ]


def test_files_can_be_appended_to_one_document(api, tmp_path):
    for name in ("One", "Two"):
        (tmp_path / f"{name}.txt").write_text(f"{name}.")
    command("retain", tmp_path, "--bank", api.bank, "--document-id", "log", "--append")
    assert api.get("documents/log")["original_text"] == "One.\nTwo."


def test_a_later_export_at_the_same_path_leaves_the_earlier_days(api, tmp_path):
    for day, words in [("13/03", "The kiln is hot."), ("15/04", "The glaze ran.")]:
        (tmp_path / "WhatsApp Chat with Mo.txt").write_text(f"{day}/2024, 09:15 - Mo: {words}")
        command("retain", tmp_path, "--bank", api.bank)
    assert sorted(row["text"] for row in api.memories()) == ["Mo: The glaze ran.", "Mo: The kiln is hot."]


def test_only_one_projects_sessions_are_read(api, tmp_path):
    said = {"type": "message", "role": "user", "content": [{"type": "input_text", "text": "Use yarn."}]}
    sessions = {
        "a": [exports.claude_code_row(1, "user", "Use pnpm.", cwd="/code/shop/web")],
        "b": [exports.claude_code_row(1, "user", "Use npm.", cwd="/code/shop-blog", sessionId="b")],
        "c": [
            {"type": "session_meta", "payload": {"id": "c", "cwd": "/code/shop"}},
            {"type": "response_item", "payload": said},
        ],
        "d": [{"type": "summary", "summary": "Bun"}, ["no", "object"]],
    }
    for name, rows in sessions.items():
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    call_command("retain", tmp_path, "--project", "/code/shop/", "--bank", api.bank)
    assert sorted(row["text"] for row in api.memories()) == ["user: Use pnpm.", "user: Use yarn."]
