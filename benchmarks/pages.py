#!/usr/bin/env python3
"""Each page's time on a large bank, warm, less the recall that it runs. Prints Markdown rows."""

import argparse
import re
import statistics
import time
import urllib.request

from growth import large_bank
from local import add_folder_arguments, database, server

SIZE, WARM, TIMED = 100_000, 2, 20
QUERY = "query=When+did+Caroline+go+camping"
RECALL_TIME = re.compile(r"tokens · ([\d,]+) ms")


def pages(bank):
    """Returns each page's path and htmx part, by name. The entity and the word are the commonest."""
    from memory.models import Document, Entity, MemoryUnit

    unit, document = (rows.objects.filter(bank=bank).order_by("pk")[500] for rows in (MemoryUnit, Document))
    entity, here = Entity.objects.filter(bank=bank).latest("mention_count"), f"/banks/{bank}"
    in_bank = {
        "Overview": "/",
        "Memories": "/memories/",
        "Memories, by a word": "/memories/?q=the",
        "Memories, by a tag": "/memories/?tag=user:0",
        "Memories, by an entity": f"/memories/?entity={entity.uuid}",
        "Memories, by a link": "/memories/?link_type=temporal",
        "Memories, the last page": "/memories/?page=2000",
        "A memory": f"/memories/{unit.uuid}/",
        "Documents": "/documents/",
        "Documents, by a word": "/documents/?q=the",
        "A document": f"/documents/{document.pk}/",
        "Entities": "/entities/",
        "A timeline": f"/entities/{entity.uuid}/",
        "Memory graph": "/graph/?format=json",
        "Memory graph, expanded": f"/graph/?format=json&around={unit.uuid}",
        "Entity graph": "/graph/entities/?format=json",
        "Entity graph, expanded": f"/graph/entities/?format=json&around={entity.uuid}",
        "Explorer": f"/explorer/?{QUERY}",
        "Explorer, why not": f"/explorer/?{QUERY}&memory={unit.uuid}&pick=camping",
        "Compare": f"/compare/?{QUERY}&b-fusion=rrf",
        **{name.capitalize(): f"/{name}/" for name in ("recalls", "checks", "retain", "reflect")},
    }
    in_admin = {
        "memories": f"memoryunit/?in_bank={bank}",
        "memories, by a word": f"memoryunit/?in_bank={bank}&q=the",
        "a memory": f"memoryunit/{unit.pk}/change/",
        "observations": "observation/",
        "documents": "document/",
        "what an erasure takes": f"document/do/erase/?ids={document.pk}",
        "entities": "entity/",
        "an entity": f"entity/{entity.pk}/change/",
        "likely duplicates": f"entity/duplicates/?in_bank={bank}",
        "the bank": f"bank/{bank.pk}/change/",
    }
    return {
        "Banks": ("/", ""),
        "Operations": ("/operations/", ""),
        "Overview's links": (f"{here}/", "links"),
        **{name: (here + path, "") for name, path in in_bank.items()},
        **{f"Admin: {name}": (f"/admin/memory/{path}", "") for name, path in in_admin.items()},
    }


def fetch(url, headers):
    started = time.perf_counter()
    with urllib.request.urlopen(urllib.request.Request(url, headers=headers)) as reply:
        text = reply.read().decode()
    assert reply.url == url, reply.url
    recalls = sum(int(spent.replace(",", "")) for spent in RECALL_TIME.findall(text))
    return 1000 * (time.perf_counter() - started) - recalls


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_folder_arguments(parser)
    args = parser.parse_args()
    with database(args.keep):
        from tests.support.people import logged_in, person

        bank = large_bank(args.data, SIZE)
        cookie = {"Cookie": f"sessionid={logged_in(person(is_superuser=True)).session.session_key}"}
        with server() as (api, _):
            for name, (path, part) in pages(bank).items():
                headers = cookie | ({"HX-Request": "true", "HX-Target": part} if part else {})
                times = [fetch(api.url + path, headers) for _ in range(WARM + TIMED)][WARM:]
                median, slow = (
                    statistics.median(times),
                    statistics.quantiles(times, n=20, method="inclusive")[-1],
                )
                print(f"| {name} | {median:.0f} | {slow:.0f} |", flush=True)


if __name__ == "__main__":
    main()
