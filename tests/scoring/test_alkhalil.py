"""A project that chose AlKhalil uses it wherever words are lemmatised."""

import pytest

from tests.reviews import evaluate, with_gold

pytest.importorskip("farahidi", reason="AlKhalil is an optional extra.")


def test_search_and_experiments_use_the_projects_analyser(cast):
    with_gold(cast)
    settings = {"name": "Films", "task": "both", "analyzer": "alkhalil"}
    assert cast.client(cast.manager).post(cast.url("settings/"), settings).status_code == 302
    found = cast.client(cast.manager).get(cast.url("documents/search/"), {"q": "مطاعم", "lemma": "on"})
    assert found.context["page"].paginator.count == 8
    experiment = evaluate(cast, methods=("lexicon", "skcm"))
    results = cast.client(cast.manager).get(cast.api(f"experiments/{experiment.number}/")).json()["results"]
    assert experiment.settings["analyzer"] == "alkhalil"
    assert {result["method"]: result["scores"]["accuracy"] for result in results}["lexicon"] == 1
