import csv
import json

import pytest
from click.testing import CliRunner

from tests.reviews import OPPOSITE, reviews
from wifaq.learning.storage import load
from wifaq_site.cli import main


def write(path, rows, header=("text", "label")):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return str(path)


@pytest.fixture
def corpus(tmp_path):
    noisy = [(text, OPPOSITE[label] if at % 5 == 0 else label) for at, (text, label) in enumerate(reviews())]
    return write(tmp_path / "reviews.csv", noisy)


def run(*arguments):
    """In this process, which has no database."""
    return CliRunner().invoke(main, ["evaluate", *map(str, arguments)], catch_exceptions=False)


def results(*arguments):
    outcome = run(*arguments, "--json")
    assert outcome.exit_code == 0, outcome.output
    return {result["method"]: result for result in json.loads(outcome.stdout)["results"]}


def test_a_file_needs_no_database_and_scores_the_same_as_a_project(wifaq, corpus, tmp_path):
    from_file = json.loads(wifaq("evaluate", corpus, "--json"))["results"]
    assert not (tmp_path / "home").exists()
    assert [result["method"] for result in from_file] == ["lexicon", "tf", "skcm", "skcm-tf", "presence", "majority"]
    assert (from_file[0]["n"], from_file[0]["accuracy"], from_file[0]["recall"]) == (48, 38 / 48, 19 / 24)
    wifaq("import", "reviews", corpus)
    in_project = json.loads(wifaq("evaluate", "--project", "reviews", "--json"))
    assert in_project["experiment"] == 1
    assert [{**result, "by_source": {}} for result in in_project["results"]] == [
        {**result, "by_source": {}} for result in from_file
    ]


def test_the_tables_are_readable(corpus):
    output = run(corpus, "--method", "lexicon").stdout
    assert all(part in output for part in ("Lexicon classifier", "79.2%", "Majority class", "Confusion matrices"))


def test_a_lexicon_file_and_the_papers_preset(tmp_path):
    texts = write(tmp_path / "texts.csv", [("الفيلم ليس زمردا", "negative"), ("الفيلم زمرد", "positive")])
    lexicon = write(tmp_path / "lexicon.csv", [("زمرد", "positive", "strong")], ("term", "polarity", "intensity"))
    arguments = texts, "--method", "lexicon", "--lexicon", lexicon
    assert results(*arguments)["lexicon"]["accuracy"] == 1
    assert results(*arguments, "--preset", "paper")["lexicon"]["accuracy"] == 0.5
    assert results(*arguments, "--preset", "paper", "--shift", "3")["lexicon"]["accuracy"] == 1


def test_training_on_one_file_scoring_another_and_saving_the_model(tmp_path):
    train = write(tmp_path / "train.csv", [(text, OPPOSITE[label]) for text, label in reviews()])
    test = write(tmp_path / "test.csv", reviews(" اليوم")[::2])
    outputs = "--save-model", tmp_path / "tf.skops", "--predictions", tmp_path / "predictions.csv"
    found = results(train, "--test", test, "--method", "tf", *outputs)["tf"]
    assert (found["n"], found["accuracy"]) == (24, 0)
    model = load(tmp_path / "tf.skops")
    assert (model.method, model.predict(["القصة رائعة"])[0].label) == ("tf", "negative")
    assert len((tmp_path / "predictions.csv").read_text(encoding="utf-8").splitlines()) == 25


def test_whole_documents_and_annotators_columns(tmp_path, corpus):
    assert results(corpus, "--level", "document", "--method", "lexicon")["lexicon"]["accuracy"] == 38 / 48
    rows = [
        ("الفيلم رائع", "positive", "positive"),
        ("الفيلم ممل", "negative", "neutral"),
        ("وصلنا", "neutral", "neutral"),
    ]
    labelled_twice = write(tmp_path / "two.csv", rows, ("text", "a", "b"))
    assert results(labelled_twice, "--method", "lexicon")["lexicon"]["n"] == 1
    assert "left out: 2" in run(labelled_twice, "--method", "lexicon").stderr


def test_whole_documents_from_standard_input():
    arguments = ["evaluate", "-", "--input-format", "csv", "--level", "document", "--method", "lexicon", "--json"]
    outcome = CliRunner().invoke(main, arguments, input="text,label\nرائع,positive\nممل,positive\n")
    assert json.loads(outcome.stdout)["results"][0]["accuracy"] == 0.5


def test_mistakes_get_a_message(tmp_path, corpus):
    unlabelled = write(tmp_path / "plain.csv", [("الفيلم رائع",)], ("text",))
    one_class = write(tmp_path / "one.csv", reviews()[:10])
    for arguments, cause in [
        ([], "either FILE or --project"),
        ([unlabelled], "no labels"),
        ([one_class], "two classes"),
        ([corpus, "--method", "forest"], "forest"),
        ([corpus, "--folds", "1"], "folds"),
        ([corpus, "--c", "nan"], "not valid"),
        ([corpus, "--no-rule", "irony"], "irony"),
        ([corpus, "--save-model", corpus], "overwritten"),
        ([corpus, "--save-model", tmp_path / "no" / "model.skops"], "no folder"),
        ([corpus, "--method", "lexicon", "--save-model", tmp_path / "model.skops"], "that learns"),
    ]:
        outcome = run(*arguments)
        assert outcome.exit_code, arguments
        assert cause in outcome.stderr
