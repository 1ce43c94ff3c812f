import stat

import pytest
from django.core.management import CommandError

from tests.support.databases import pgbouncer, query
from tests.support.processes import command, run

ROWS = "SELECT md5(string_agg(t::text, '' ORDER BY t::text)) FROM {} t"
TABLES = (
    "SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename !~ 'django_|workers|rates'"
)


def contents(conninfo):
    return {table: query(conninfo, ROWS.format(table)) for (table,) in query(conninfo, TABLES)}


@pytest.fixture
def backup(bank, tmp_path):
    command("backup", path := tmp_path / "a backup")
    return path


def test_a_backup_taken_while_serving_restores_whole_to_another_server(
    api, backup, postgres, same_kind, tmp_path
):
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    restored = run(tmp_path, "restore", backup, database_url=same_kind)
    assert "Restored 1 bank" in restored.stdout, restored.stderr
    assert contents(same_kind) == (whole := contents(postgres.conninfo()))

    query(same_kind, "DELETE FROM documents")
    assert query(same_kind, "SELECT unit_count FROM banks") == [(0,)]  # the cascades and triggers came too
    assert "--replace" in run(tmp_path, "restore", backup, database_url=same_kind).stderr
    assert run(tmp_path, "restore", backup, "--replace", database_url=same_kind).returncode == 0
    assert contents(same_kind) == whole

    (cut := tmp_path / "cut").write_bytes(backup.read_bytes()[:-3000])
    refused = run(tmp_path, "restore", cut, "--replace", database_url=same_kind)
    assert refused.returncode == 1 and "Nothing was changed" in refused.stderr
    assert contents(same_kind) == whole


def test_a_proxy_is_refused_only_if_it_shares_sessions(postgres, tmp_path):
    with pgbouncer(postgres) as address:
        assert "shares its sessions" in run(tmp_path, "backup", "file", database_url=address).stderr
    # Like Neon's proxy, this makes up its own process ids, and gives each client a session.
    with pgbouncer(postgres, mode="session") as address:
        done = run(tmp_path, "backup", "file", database_url=address)
        assert done.returncode == 0, done.stderr


def test_nothing_is_overwritten_by_mistake(backup, tmp_path):
    with pytest.raises(CommandError, match="exists already"):
        command("backup", backup)
    with pytest.raises(CommandError, match="Cannot write"):
        command("backup", tmp_path / "no folder" / "file")
    with pytest.raises(CommandError, match="Stop it on every host"):
        command("restore", backup, "--replace")
    (notes := tmp_path / "notes.txt").write_text("Not a backup, but long enough to be looked at.")
    with pytest.raises(CommandError, match="valid archive"):
        command("restore", notes, "--replace")
