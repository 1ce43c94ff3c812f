import pytest
from django.core.management import CommandError

from backstory.hosting import upkeep
from memory import integrity
from memory.db import sql
from tests.support.client import work
from tests.support.processes import command

FIRST, LAST = "%(first)s", "%(last)s"
ENDS = """
SELECT min(bank_id) AS bank, min(id) AS first, max(id) FILTER (WHERE origin = 'passage') AS last
FROM memory_units
"""
LINK = """
INSERT INTO memory_links (bank_id, from_unit_id, to_unit_id, link_type, weight) VALUES (%(bank)s, {}, 1)
"""
PLANTED = {
    "orphans in memory_links, by to_unit_id": LINK.format(f"{FIRST}, -1, 'semantic'"),
    "orphans in memory_units, by document_id": "DELETE FROM documents WHERE external_id = 'zh'",
    "orphans in chunks, by operation_id": "UPDATE chunks SET operation_id = -1",
    "stale links": LINK.format(f"{FIRST}, {LAST}, 'temporal'"),
    "observations with no source": "DELETE FROM unit_sources",
    "chunks that have lost passages": f"DELETE FROM memory_units WHERE id = {LAST}",
    "memories whose tags are not their item's": "UPDATE memory_units SET tags = '{leaked}'",
    "memories with no place for a vector": "DELETE FROM embeddings",
    "banks whose vector index is missing": "UPDATE banks SET has_vector_index = true",
    "wrong counts of terms": "DELETE FROM terms WHERE term < 'g'; UPDATE terms SET term = term || 'x'",
    "wrong totals of banks": "UPDATE banks SET unit_count = 1",
    "wrong counts of mentions": "UPDATE entities SET mention_count = 99",
    "wrong counts of co-occurrences": "UPDATE entity_cooccurrences SET count = 99",
}


def plant(damage):
    """With the foreign keys and triggers off, as nothing in Backstory has them."""
    sql.run(damage, sql.run(ENDS, {})[0]._asdict(), {"session_replication_role": "replica"})


@pytest.mark.parametrize("problem", PLANTED)
def test_planted_damage_is_found_and_repaired(api, bank, problem):
    assert integrity.problems() == {}
    plant(PLANTED[problem])
    assert problem in integrity.problems()
    assert integrity.repair() and integrity.problems() == {}
    upkeep.run()
    work()
    assert "Ana lives in Ghent." in "".join(api.found("Where does Ana live?"))


def test_the_doctor_fails_until_it_has_repaired(api):
    api.retain("Ana: The heron came back.")
    work()
    plant("UPDATE banks SET unit_count = 7")
    command("doctor")
    with pytest.raises(CommandError):
        command("doctor", "--deep")
    said = command("doctor", "--repair")
    assert "repaired wrong totals of banks: 1" in said and "no orphan, stale link or wrong count" in said
