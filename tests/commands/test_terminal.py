import io
import json

import pytest
from django.core.management import CommandError, call_command

from memory.models import Bank, Worker
from tests.support.processes import command, run


def test_retain_and_recall(api, tmp_path):
    (notes := tmp_path / "notes.txt").write_bytes("\ufeffAna: My cat is called \x1b[2JMochi.\r\n".encode())
    command("retain", str(notes), "--bank", api.bank, "--tag", "a", "--timestamp", "2026-03-09")
    command("retain", "--text", "Invoices are due.", "--bank", api.bank)
    assert (
        command("recall", "my", "pet", "--bank", api.bank)
        .split("\n")[0]
        .endswith("2026-03-09  Ana: My cat is called [2JMochi.")
    )
    reply = json.loads(
        command("recall", "pet", "--bank", api.bank, "--tag", "a", "--tags-match", "exact", "--json")
    )
    assert [result["document_id"] for result in reply["results"]] == [str(notes)]


def test_retain_reads_standard_input(api, tmp_path):
    assert run(tmp_path, "retain", "--bank", api.bank, stdin="张伟对花生过敏。").returncode == 0
    assert api.found("花生") == ["张伟对花生过敏。"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["retain", "no such file"], "use --text"),
        (["retain", "--text", " "], "content"),
        (["retain", "--text", "a", "--timestamp", "soon"], "timestamp: Expected an ISO 8601"),
        (["retain", "--text", "a", "--bank", ""], "bank's id"),
        (["recall", "a", "--bank", "absent"], "Bank 'absent' not found"),
        (["keys", "revoke", "bk_absent"], "No key"),
    ],
)
def test_a_mistake_is_explained(api, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        command(*arguments)
    assert not Bank.objects.exists()


def test_keys_are_created_listed_and_revoked(api):
    api.retain("One.")
    secret = command("keys", "create", "reader", "--read-only", "--bank", api.bank).strip()
    assert api.but(key=secret).found("one") and f"read-only   reader ({api.bank})" in command("keys", "list")
    command("keys", "revoke", secret)
    assert api.but(key=secret).send("GET", "stats").status == 401


def test_extract_reads_a_bank_that_was_filled_without_an_llm(api, request):
    api.retain("One.")
    request.getfixturevalue("llm")
    assert "1 fact(s) stored" in command("extract", "--bank", api.bank)


def test_doctor_recalls_leaves_nothing_behind_and_says_what_to_fix(api):
    Worker.objects.all().delete()
    output = io.StringIO()
    with pytest.raises(CommandError, match="1 check"):
        call_command("doctor", stdout=output)
    assert "found its answer" in output.getvalue() and "backstory worker" in output.getvalue()
    assert not Bank.objects.exists()


def test_doctor_names_a_database_that_cannot_be_reached(tmp_path):
    failed = run(tmp_path, "doctor", database_url=f"postgresql:///backstory?host={tmp_path}")
    assert (
        failed.returncode == 1
        and "BACKSTORY_DATABASE_URL" in failed.stdout
        and "Traceback" not in failed.stderr
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("BACKSTORY_WORKERS=many", "BACKSTORY_WORKERS"),
        ('export BACKSTORY_LLM_MODEL="x"', "BACKSTORY_LLM_BASE_URL"),
    ],
)
def test_a_bad_setting_in_the_env_file_is_named(tmp_path, line, cause):
    (tmp_path / ".env").write_text(f"\ufeff{line}\r\n")
    failed = run(tmp_path, "doctor")
    assert failed.returncode == 1 and cause in failed.stderr and "Traceback" not in failed.stderr
