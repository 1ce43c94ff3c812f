#!/usr/bin/env python3
"""Convert a git clone of a public evaluation set to the benchmarks' JSON Lines, on standard output."""

import argparse
import json
import re
import subprocess
from collections import defaultdict
from datetime import date, datetime, timedelta
from pathlib import Path

KINDS = {1: "multi-hop", 2: "temporal", 3: "inference", 4: "single-hop"}


def git(clone, *args):
    return subprocess.check_output(["git", "-C", clone, *args]).decode("utf-8-sig")


def load(clone, path):
    return json.loads(git(clone, "show", f"HEAD:{path}"))


def listing(clone, folder):
    names = git(clone, "ls-tree", "--name-only", "HEAD", folder).split("\n")
    return sorted(n for n in names if n.endswith(".json"))


def bank(bank_id, sessions, questions):
    known = {t["id"] for s in sessions for t in s["turns"]}
    last = max(t["time"] for s in sessions for t in s["turns"])
    return {
        "id": bank_id,
        "now": (datetime.fromisoformat(last) + timedelta(days=1)).isoformat(),
        "sessions": sessions,
        "questions": [q for q in questions if q["evidence"] and set(q["evidence"]) <= known],
    }


def turn_questions(items):
    return [
        {
            "text": q["question"],
            "evidence": sorted(set(re.findall(r"D\d+:\d+", " ".join(q["evidence"])))),
            "kind": KINDS[q["category"]],
            "answer": q.get("answer"),
        }
        for q in items
        if q["category"] in KINDS
    ]


def session_keys(chat):
    keys = [k for k in chat if re.fullmatch(r"session_\d+", k)]
    return sorted(keys, key=lambda k: int(k.split("_")[1]))


def locomo(clone, half):
    for sample in load(clone, "data/locomo10.json")[half::2]:
        chat, sessions = sample["conversation"], []
        for key in session_keys(chat):
            time = datetime.strptime(chat[key + "_date_time"], "%I:%M %p on %d %B, %Y")
            turns = [
                {
                    "id": t["dia_id"],
                    "speaker": t["speaker"],
                    "time": time.isoformat() + "+00:00",
                    "text": t["text"].strip()
                    + (f" [shares {t['blip_caption']}]" if t.get("blip_caption") else ""),
                }
                for t in chat[key]
            ]
            facts = [
                {"text": f[0], "about": who, "turns": re.findall(r"D\d+:\d+", str(f[1]))}
                for who, fs in sample["observation"].get(key + "_observation", {}).items()
                for f in fs
            ]
            sessions.append({"id": key, "turns": turns, "facts": facts})
        yield bank(sample["sample_id"], sessions, turn_questions(sample["qa"]))


def realtalk(clone, half):
    for path in listing(clone, "data/")[half::2]:
        chat, sessions = load(clone, path), []
        for key in session_keys(chat):
            turns = [
                {
                    "id": t["dia_id"],
                    "speaker": t["speaker"],
                    "time": datetime.strptime(t["date_time"], "%d.%m.%Y, %H:%M:%S").isoformat() + "+00:00",
                    "text": t["clean_text"].strip(),
                }
                for t in chat[key]
                if t["clean_text"].strip()
            ]
            if turns:
                sessions.append({"id": key, "turns": turns})
        yield bank("chat-" + path.split("_")[1], sessions, turn_questions(chat["qa"]))


def memdaily(clone, half):
    """Pools one case of every file into a bank, interleaved by time, a session a day, no message twice."""
    folder = "data_generation/final_dataset/messages_and_QAs/"
    files = {Path(p).stem: load(clone, p) for p in listing(clone, folder)}
    for n in range(half, 20, 2):
        days, questions, id_of_text = defaultdict(list), [], {}
        for name, cases in files.items():
            ids = {}
            for m in cases[n]["message_list"]:
                own_id = f"{name}:{m['mid']}"
                ids[m["mid"]] = id_of_text.setdefault(m["message"].strip(), own_id)
                if ids[m["mid"]] != own_id:
                    continue
                time = datetime(*map(int, re.findall(r"\d+", m["time"])))
                days[time.date()].append(
                    {
                        "id": own_id,
                        "speaker": "用户",
                        "time": time.isoformat() + "+08:00",
                        "text": m["message"].strip(),
                    }
                )
            q = cases[n]["question_list"][0]
            evidence = sorted({ids.get(i, "missing") for i in q["target_step_id"]})
            questions.append({"text": q["question"], "evidence": evidence, "kind": name.split("_")[1]})
        sessions = [
            {"id": day.isoformat(), "turns": sorted(turns, key=lambda t: t["time"])}
            for day, turns in sorted(days.items())
        ]
        yield bank(f"user-{n}", sessions, questions)


def flatten(ids):
    if isinstance(ids, dict):
        ids = list(ids.values())
    return [i for part in ids for i in flatten(part)] if isinstance(ids, list) else [ids]


def beam(clone, half):
    """Yields chats with an assistant. The source dates only sessions, so turns are put a minute apart."""
    for n in range(1 + half, 21, 2):
        sessions = []
        for batch in load(clone, f"chats/100K/{n}/chat.json"):
            messages = [m for exchange in batch["turns"] for m in exchange]
            start = datetime.strptime(messages[0]["time_anchor"], "%B-%d-%Y") + timedelta(hours=9)
            turns = [
                {
                    "id": str(m["id"]),
                    "speaker": m["role"],
                    "time": (start + timedelta(minutes=i)).isoformat() + "+00:00",
                    "text": re.sub(r"\s*->->[^\n]*$", "", m["content"].strip()),
                }
                for i, m in enumerate(messages)
            ]
            sessions.append({"id": f"session_{batch['batch_number']}", "turns": turns})
        asked = load(clone, f"chats/100K/{n}/probing_questions/probing_questions.json")
        unanswerable = [q["question"] for q in asked.pop("abstention")]
        questions = [
            {
                "text": q["question"],
                "evidence": sorted({str(i) for i in flatten(q["source_chat_ids"])}),
                "kind": kind,
                "answer": q.get("rubric"),
            }
            for kind, group in asked.items()
            for q in group
        ]
        yield bank(f"chat-{n}", sessions, questions) | {"unanswerable": unanswerable}


def window(kind, value):
    """Returns a closed range of days, or None where the value is open-ended or unresolved."""
    try:
        if "Mod" in value:
            return None
        if kind == "date":
            day = date.fromisoformat(value["value"])
            return [day.isoformat(), day.isoformat()]
        start, end = date.fromisoformat(value["start"]), date.fromisoformat(value["end"])
        return [start.isoformat(), max(start, end - timedelta(days=1)).isoformat()]
    except (KeyError, ValueError):
        return None


def inclusive_ends(value):
    """Accepts "March to May" as including May too, although the source ends it on 30 April."""
    if not value["timex"].startswith("("):
        return []
    end = date.fromisoformat(value["end"])
    ends = [(end + timedelta(days=31)).replace(day=1) - timedelta(days=1)] if end.day == 1 else []
    if (end.month, end.day) == (1, 1):
        ends.append(end.replace(month=12, day=31))
    return [[value["start"], e.isoformat()] for e in ends]


def dates(clone, half):
    for language in ("English", "Chinese", "Spanish", "French", "German"):
        cases = []
        for c in load(clone, f"Specs/DateTime/{language}/DateTimeModel.json"):
            skipped = (c.get("NotSupported", "") + c.get("NotSupportedByDesign", "")).lower()
            if "dotnet" in skipped or len(c["Results"]) > 1 or "Context" not in c:
                continue
            windows = []
            if c["Results"]:
                result = c["Results"][0]
                kind = result["TypeName"].split(".")[1]
                if kind not in ("date", "daterange") or not result.get("Resolution"):
                    continue
                windows = [window(kind, v) for v in result["Resolution"]["values"]]
                if not windows or None in windows:
                    continue
                if kind == "daterange":
                    windows += [w for v in result["Resolution"]["values"] for w in inclusive_ends(v)]
            now = c["Context"]["ReferenceDateTime"][:10]
            cases.append({"language": language, "text": c["Input"], "now": now, "accept": windows})
        yield from cases[half::2]


def main():
    sets = {make.__name__: make for make in (locomo, realtalk, memdaily, beam, dates)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=sets)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--half", type=int, choices=(0, 1), default=0, help="even or odd entries")
    args = parser.parse_args()
    for row in sets[args.name](args.clone, args.half):
        print(json.dumps(row, ensure_ascii=False))


if __name__ == "__main__":
    main()
