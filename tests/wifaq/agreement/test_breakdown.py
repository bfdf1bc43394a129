from wifaq.agreement.breakdown import breakdown, course
from wifaq.agreement.study import Study

LABELS = {"P": "positive", "N": "negative", ".": None}


def study_of(*items):
    return Study.from_rows((at, who, LABELS[x]) for at, item in enumerate(items) for who, x in enumerate(item))


def test_the_worst_document_comes_first_and_lone_labels_stay_out():
    documents = ["good", "good", "mixed", "mixed", "short", "long", "long", "unfinished"]
    study = study_of("PP", "NN", "PP", "PN", "PN", "PN", "NP", "P.")
    result = breakdown(study, documents.__getitem__, limit=3)
    assert (result.coefficient, result.total) == ("kappa", 4)
    assert [(g.key, g.n, g.disagreements, g.observed, g.value) for g in result.groups] == [
        ("long", 2, 2, 0, -1),
        ("short", 1, 1, 0, 0),
        ("mixed", 2, 1, 0.5, 0),
    ]


def test_observed_agreement_among_several_is_the_share_of_agreeing_pairs():
    (group,) = breakdown(study_of("PPPN", "PP.."), lambda item: None).groups
    assert (group.observed, group.disagreements) == (0.75, 1)


def test_drift_shows_in_the_order_of_the_work():
    study = study_of(*["PP", "NN"] * 10, *["PN", "NP"] * 10)
    assert [(g.key, g.value) for g in course(study).groups] == [((1, 20), 1), ((21, 40), -1)]
    assert [g.value for g in course(study, when=lambda item: -item).groups] == [-1, 1]
