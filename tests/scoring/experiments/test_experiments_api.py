import subprocess
import sys

import pytest

from corpora.models import Job
from tests.reviews import annotated, finished, with_gold


def post(cast, route, **body):
    return cast.client(cast.adjudicator).post(cast.api(route), body, "application/json")


def test_a_script_starts_reads_and_repeats_an_experiment(cast):
    with_gold(cast)
    client = cast.client(cast.adjudicator)
    started = post(cast, "experiments/run/", settings={"folds": 4})
    with_gold(cast, annotated("القصة رائعة", "positive"))  # frozen while the job waits
    assert finished(started).pk == started.json()["id"]
    found = client.get(cast.api("experiments/1/")).json()
    methods = [result["method"] for result in found["results"]]
    assert methods == ["lexicon", "tf", "skcm", "skcm-tf", "presence", "majority"]
    assert found["results"][0]["scores"]["confusion"]["matrix"] == [[24, 0], [0, 24]]
    assert (found["experiment"]["gold"], found["experiment"]["settings"]["folds"]) == (1, 4)
    finished(post(cast, "experiments/1/repeat/"))
    repeat, original = client.get(cast.api("experiments/")).json()["results"]
    assert (repeat["number"], repeat["results_checksum"]) == (2, original["results_checksum"])


def test_a_script_trains_a_model(cast):
    with_gold(cast)
    finished(post(cast, "models/train/", method="tfidf", settings={"ngrams": 2}))
    model = cast.project.trained_models.get()
    assert (model.method, model.settings["ngrams"]) == ("tfidf", 2)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"methods": ["forest"]}, "forest"),
        ({"settings": {"folds": 1}}, "folds"),
        ({"settings": {"rules": {"irony": True}}}, "irony"),
        ({"gold": 4}, "no gold version 4"),
        ({"level": "document"}, "label of its own"),
        ({"lexicon": 99}, "no such version"),
        ({"train_on": {"project": "films"}}, "other labels"),
    ],
)
def test_a_bad_request_names_its_cause_and_queues_nothing(cast, body, cause):
    with_gold(cast)
    response = post(cast, "experiments/run/", **body)
    assert (response.status_code, Job.objects.count()) == (400, 0)
    assert cause in response.json()["detail"]


def test_the_pages_load_without_scikit_learn(command_environment):
    script = (
        "import sys, django; django.setup(); import scoring.experiments.urls;"
        "print(sorted({'sklearn', 'scipy', 'nltk', 'skops', 'simplemma'} & set(sys.modules)))"
    )
    environment = {**command_environment, "DJANGO_SETTINGS_MODULE": "tests.settings"}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment, text=True) == "[]\n"


def test_the_schema_describes_the_routes(cast):
    schema = cast.client(cast.manager).get("/api/schema/", headers={"accept": "application/json"}).json()
    assert "post" in schema["paths"]["/api/projects/{slug}/experiments/run/"]
    assert {"results", "curve", "experiment"} <= schema["components"]["schemas"]["ExperimentDetail"][
        "properties"
    ].keys()
