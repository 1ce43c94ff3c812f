import json
import signal
from contextlib import ExitStack

import pytest

from tests.support.client import eventually
from tests.support.databases import pgbouncer, query
from tests.support.processes import Running, Serving, have_ended, run

ONCE = """
INSERT INTO django_q_schedule (id, func, args, schedule_type, repeats, next_run)
SELECT -n, 'backstory.models.ApiKey.issue', quote_literal('fired ' || n), 'O', -1, now()
FROM generate_series(1, 20) n
"""


@pytest.mark.long
def test_two_of_each_share_the_work_behind_pgbouncer_and_outlive_a_kill(postgres, external, light, tmp_path):
    with ExitStack() as stack:
        given = light | {"database_url": stack.enter_context(pgbouncer(postgres, external)), "workers": 1}
        webs = [stack.enter_context(Serving(tmp_path, command="web", **given)) for _ in range(2)]
        workers = [stack.enter_context(Running(tmp_path, "worker", **given)) for _ in range(2)]
        for web in webs:
            web.wait_until()
        assert query(external, "SELECT 1 FROM django_migrations GROUP BY app, name HAVING count(*) > 1") == []
        query(external, ONCE)
        assert "pooler" in run(tmp_path, "backup", "file", **given).stderr
        eventually(lambda: len(query(external, "SELECT 1 FROM workers")) == 2)
        eventually(lambda: query(external, "SELECT count(*) FROM api_keys")[0][0] >= 20)

        def note(n, web):
            return web.api.retain_later(f"Note {n} is about herons.", document_id=f"note-{n}")

        queued = [note(n, webs[n % 2]) for n in range(30)]
        for victim in (webs[0], workers[0]):
            victim.process.kill()
        api = webs[1].api
        queued += [note(n, webs[1]) for n in range(30, 40)]
        eventually(lambda: {api.operation(one)["status"] for one in queued} == {"completed"})
        found = api.found("herons", budget="high", rerank=False)
        assert sorted(text.partition(" [")[0] for text in found) == sorted(
            f"Note {n} is about herons." for n in range(40)
        )
        assert query(external, "SELECT count(*), count(DISTINCT name) FROM api_keys") == [(20, 20)]

        everything = [*workers[1].descendants(), *webs[1].descendants()]
        for survivor in (webs[1], workers[1]):
            survivor.process.send_signal(signal.SIGTERM)
            survivor.process.wait(60)
        eventually(lambda: have_ended(everything))
        lines = [json.loads(line) for line in webs[1].log.read_text().splitlines() if line.startswith("{")]
        assert "/v1/default/banks/<str:bank_id>/memories" in {line.get("route") for line in lines}
        assert "herons" not in "".join(one.log.read_text() for one in (*webs, *workers))


def test_the_deployment_check_is_clean_behind_a_tls_proxy(tmp_path):
    checked = run(tmp_path, "check", "--deploy", "--fail-level", "WARNING", public_url="https://memory.test")
    assert checked.returncode == 0, checked.stderr
