STRATEGIES = [
    {"scopes": [{"tags": ["team:*"]}]},
    {"scopes": [{"tags": ["user:*"], "tags_match": "exact"}], "observations_mission": "Habits."},
    {"scopes": [{"tags": ["user:*"]}, {"tags": []}], "max_observations_per_scope": 1},
]


def learn(api):
    for tags in (["user:ana"], ["user:ben", "team:red"], ["team:red"]):
        api.learn("Ana lives in Porto.", "Otters hold hands.", tags=tags)


def test_the_first_strategy_with_a_rule_for_a_scope_sets_its_mission_and_its_limit(api, unchecked, mind):
    api.configure(observations_mission="Anything.", consolidation_strategies=STRATEGIES)
    learn(api)
    told = [
        r["messages"][0]["content"]
        for r, data in zip(mind.requests, mind.data, strict=True)
        if "pairs" in data
    ]
    assert [("Habits." in text, "Anything." in text) for text in told] == [
        (True, False),
        *[(False, True)] * 2,
    ]
    counts = {" ".join(row["tags"]): row["count"] for row in api.get("observations/scopes")["scopes"]}
    assert counts == {"user:ana": 2, "team:red user:ben": 1, "team:red": 2}


def test_a_preview_says_which_scopes_each_would_take_and_saves_nothing(api, mind):
    learn(api)
    preview = api.call(
        "POST", "consolidation-strategies/preview", {"strategies": STRATEGIES, "sample_limit": 1}
    )
    assert [(one["active"], one["claimed_count"]) for one in preview["strategies"]] == [
        (False, 0),
        (True, 1),
        (True, 1),
    ]
    rule = preview["strategies"][2]["rules"][0]
    assert (rule["match_count"], rule["taken_count"], rule["observation_count"], len(rule["samples"])) == (
        2,
        1,
        4,
        1,
    )
    assert preview["default"]["samples"] == [{"tags": ["team:red"], "count": 2, "handled_by": None}]
    assert (preview["scopes_scanned"], preview["complete"], api.get("config")["overrides"]) == (3, True, {})
    refused = api.send(
        "POST", "consolidation-strategies/preview", {"strategies": [{"scopes": [{"tags": "a"}]}]}
    )
    assert refused.json["detail"][0]["loc"] == ["body", "strategies", 0, "scopes", 0, "tags"]
