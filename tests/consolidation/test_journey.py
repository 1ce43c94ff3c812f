import random
import re

import pytest

from memory.models import MemoryUnit, Repair
from tests.support.client import work
from tests.support.scripted import answering
from tests.support.tables import assert_all_is_in_order, rows, tables_holding


def test_write_read_consolidate_delete_and_clean_up(api, mind):
    api.configure(enable_auto_consolidation=False)
    days = [
        {"content": f"User: 第{n}天，我们部署了Backstory，延迟约{40 + n}毫秒。", "document_id": f"day-{n}"}
        for n in range(5)
    ]
    operation = api.retain_later(*days, tags=["topic:code"], metadata={"journey": "write"})
    work()
    assert api.operation(operation)["status"] == "completed"

    assert (
        len(api.found("部署 延迟", limit=5))
        == len(api.found("部署 this week", limit=5, tags=["topic:code"]))
        == 5
    )
    assert api.found("部署", tags=["topic:business"]) == []

    api.call("POST", "consolidate")
    work()
    assert api.get("stats")["nodes_by_fact_type"] == {"world": 5, "observation": 5}

    edges = len(api.get("graph")["edges"])
    assert (
        api.call("DELETE", f"documents/{api.get('documents')['items'][0]['id']}")["memory_units_deleted"] == 1
    )
    assert len(api.get("graph")["edges"]) < edges and len(api.observations()) == 4

    assert api.call("DELETE", "")["deleted_count"] == 8
    assert tables_holding("部署") == set()


@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.long)])
def test_any_mix_of_changes_leaves_no_orphan_wrong_count_or_text_outside_its_scope(
    api, unchecked, mind, endpoint, seed
):
    """Every line has a marker of its own, and the model of the bank says whose it is."""
    pick, owner, lines, gone = random.Random(seed), {}, {}, set()
    mind.judge = answering(
        lambda old, new: {
            "answer": pick.choice(["keeps", "keeps", "repeats", "replaces"]),
            "text": f"{old} {new}"[-300:],
            "reason": f"{old} {new}",
        }
    )
    for step in range(35):
        document, action = (
            pick.choice("abcd"),
            pick.choice(["append", "append", "replace", "retag", "work", "delete", "erase"]),
        )
        if action in ("append", "replace") or not lines.get(document):
            gone.update(lines.pop(document, []) if action == "replace" else [])
            marker, tag = f"mark{step:02}q", owner.setdefault(document, pick.choice("xy"))
            time = f"2026-{pick.randint(1, 9):02}-01"
            api.retain(
                f"User: Marius saw {marker}.",
                document_id=document,
                tags=[tag],
                timestamp=time,
                update_mode="replace" if action == "replace" else "append",
            )
            lines.setdefault(document, []).append(marker)
        elif action == "retag":
            owner[document] = pick.choice("xy")
            api.call("PATCH", f"documents/{document}", {"tags": [owner[document]]})
        elif action == "delete":
            api.call("DELETE", f"documents/{document}")
            gone.update(lines.pop(document))
        elif action == "erase":
            gone.add(marker := lines[document].pop())
            api.call("DELETE", f"memories/{api.memory(f'Marius saw {marker}.')['id']}")
        if action == "work" or pick.random() < 0.4:
            work()
        tags = {marker: [owner[document]] for document, markers in lines.items() for marker in markers}
        for unit in MemoryUnit.objects.all():
            assert all(tags.get(marker) == unit.tags for marker in re.findall(r"mark\d\dq", unit.text))
        assert_all_is_in_order()
    work()
    assert [marker for marker in gone if tables_holding(marker)] == []
    assert (
        rows("SELECT id FROM memory_units WHERE origin <> 'passage' EXCEPT SELECT unit_id FROM unit_sources")
        == []
    )
    assert (
        rows("SELECT id FROM memory_units WHERE origin = 'fact' EXCEPT SELECT source_id FROM unit_sources")
        == []
    )
    assert (
        not Repair.objects.exists()
        and api.get("operations?status=failed")["total"] == api.get("operations?status=pending")["total"] == 0
    )
