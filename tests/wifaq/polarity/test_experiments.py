from wifaq.polarity.experiments import paper_experiments


def test_sweeps_run_on_all_polar_texts_and_on_the_agreed_ones(four_words):
    texts = ["ليس رائعا", "ليس الفيلم جيدا", "ممل", "وصل القطار"]
    labels = ["negative", "negative", "negative", "neutral"]
    runs = paper_experiments(texts, labels, [True, False, True, True], four_words)
    by_setting = {(run.experiment, run.value): run for run in runs}
    right = {setting: round(run.scores.accuracy * run.scores.n) for setting, run in by_setting.items()}
    assert [right["window", window] for window in range(1, 6)] == [2, 3, 3, 3, 3]
    assert (right["negation_effect", "reversal"], right["negation_effect", "shift"]) == (3, 2)
    assert [right["shift", shift] for shift in (0.8, 1.6, 2.0, 2.4)] == [1, 2, 2, 3]
    assert by_setting["shift", 2.0].scores.undetermined == 1 / 3
    agreed = by_setting["preset", "paper"].agreed_scores
    assert (agreed.n, agreed.accuracy) == (2, 0.5)
