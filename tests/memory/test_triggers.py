import re

from django.db import transaction

from memory import schema
from memory.models import Bank, Document
from tests.support.servers import only_plain
from tests.support.tables import rows

TRIGGERS = (
    "SELECT tgname, tgrelid::regclass::text, pg_get_triggerdef(oid) FROM pg_trigger WHERE NOT tgisinternal"
)
FUNCTIONS = """
SELECT oid::regprocedure::text, pg_get_functiondef(oid) FROM pg_proc
WHERE pronamespace = 'public'::regnamespace AND oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')
"""
TRANSITION_TABLES = r"\bFROM (added|removed|changed)\b"


@only_plain
def test_the_migrations_produce_the_current_text_of_the_triggers(database):
    migrated = sorted(rows(TRIGGERS)), sorted(rows(FUNCTIONS))
    with transaction.atomic():
        for signature, _ in migrated[1]:
            rows(f"DROP FUNCTION {signature} CASCADE")
        assert rows(TRIGGERS) == []
        rows(schema.current_text())
        assert (sorted(rows(TRIGGERS)), sorted(rows(FUNCTIONS))) == migrated
        transaction.set_rollback(True)


def test_each_statement_of_a_trigger_reads_a_transition_table_alone_or_names_its_bank(database):
    tables = "|".join(name for (name,) in rows("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"))
    text = re.sub(r"--.*|CREATE OR REPLACE TRIGGER[^;]*;", "", schema.current_text())
    statements = [
        part
        for part in re.split(r";|\bLOOP\b", text)
        if re.search(rf"(FROM|JOIN|INTO|UPDATE) ({tables})\b", part)
    ]
    assert len(statements) > 25
    for statement in statements:
        assert not re.search(TRANSITION_TABLES, statement), statement
        assert re.search(
            r"in_bank\(|bank_id = |INSERT INTO \w+ \(bank_id|banks\b.*WHERE id = ", statement, re.S
        ), statement


@only_plain
def test_a_trigger_reads_no_more_rows_after_a_small_delete_has_set_its_plans(api, endpoint):
    def rows_read():
        counts = "seq_tup_read + coalesce(idx_tup_fetch, 0)"
        kept_by_triggers = "('entities', 'entity_cooccurrences', 'terms')"
        return rows(
            f"SELECT sum({counts}) FROM pg_stat_xact_user_tables WHERE relname IN {kept_by_triggers}"
        )[0][0]

    def cost_of_deleting(count):
        names = [f"Name{chr(97 + n // 26)}{chr(97 + n % 26)}" for n in range(count)]
        api.retain("\n".join(f"Ana: I met {name} in Ghent." for name in names))
        with transaction.atomic():
            before = rows_read()
            Document.objects.filter(bank=Bank.objects.named(api.bank)).delete()
            return rows_read() - before

    for _ in range(7):  # after five runs, PostgreSQL may keep a plan for good
        cost_of_deleting(1)
    assert 0 < cost_of_deleting(300) <= 12 * cost_of_deleting(30)
