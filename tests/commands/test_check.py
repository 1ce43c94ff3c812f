"""`backstory check` runs Django's system checks and the saved recall checks."""

import pytest
from django.core import checks
from django.core.checks.registry import registry
from django.core.management import CommandError
from psycopg.conninfo import make_conninfo

from backstory import saved_checks
from memory.models import Bank, SavedCheck
from tests.support.processes import command, run

CLEAN, PASSED = "System check identified no issues", "All 1 check(s) passed"


@pytest.fixture
def saved(api):
    api.retain("Mira plays the cello.")
    saved_checks.pin(Bank.objects.named(api.bank), {"query": "cello"}, api.memories()[0]["id"], None)


@pytest.fixture
def issues(monkeypatch):
    """Django's checks report whatever is put in this list."""
    found = []
    monkeypatch.setattr(registry, "registered_checks", set(registry.registered_checks))
    checks.register(lambda **options: found, "own")
    return found


@pytest.mark.parametrize("arguments", [(), ("--fail-level", "WARNING")])
def test_it_runs_djangos_checks_and_then_the_saved_ones(saved, arguments):
    printed = command("check", *arguments)
    assert printed.index(CLEAN) < printed.index(PASSED)


def test_an_error_in_djangos_checks_fails_it(api, saved, issues):
    issues.append(checks.Error("It is broken.", id="own.E001"))
    for arguments in ((), ("--bank", api.bank), ("--tag", "own"), ("--system-only",)):
        with pytest.raises(CommandError, match=r"own\.E001"):
            command("check", *arguments)
    assert CLEAN in command("check", "--tag", "models")


def test_a_warning_fails_it_only_at_that_fail_level(saved, issues):
    issues.append(checks.Warning("It is odd.", id="own.W001"))
    printed = command("check")
    assert "own.W001" in printed and PASSED in printed
    with pytest.raises(CommandError, match=r"own\.W001"):
        command("check", "--fail-level", "WARNING")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["memory"], CLEAN),
        (["-t", "models"], CLEAN),
        (["--database", "default"], CLEAN),
        (["--deploy"], "security.W"),
        (["--list-tags"], "models\n"),
    ],
)
def test_djangos_own_arguments_leave_out_the_saved_checks_unless_a_bank_is_named(
    api, saved, arguments, expected
):
    assert expected in command("check", *arguments)
    assert SavedCheck.objects.get().ran_at is None
    both = command("check", *arguments, "--bank", api.bank)
    assert expected in both and PASSED in both


def test_a_bank_and_system_only_rule_each_other_out():
    with pytest.raises(CommandError, match="not allowed with"):
        command("check", "--system-only", "--bank", "notes")


def test_without_a_database_djangos_checks_run_and_the_saved_ones_fail(tmp_path):
    nowhere = make_conninfo(host=str(tmp_path), dbname="backstory")
    plain = run(tmp_path, "check", database_url=nowhere)
    assert plain.returncode == 1 and CLEAN in plain.stdout
    assert "The saved checks did not run" in plain.stderr and "Traceback" not in plain.stderr
    alone = run(tmp_path, "check", "--system-only", database_url=nowhere)
    assert alone.returncode == 0 and CLEAN in alone.stdout
