from annotator.gold.freezing import freeze
from annotator.gold.selection import Preview
from annotator.gold.store import gold_documents


def test_the_papers_rule_takes_agreed_polar_segments_as_the_preview_says(cast):
    cast.add_labelled("PNUPP.", "PNUN..")
    preview = Preview(cast.project).under("paper")
    gold = freeze(cast.project)
    assert [s.gold for d in gold_documents(gold) for s in d.segments] == ["positive", "negative"]
    assert preview.taken == gold.counts == {"positive": 1, "negative": 1}
    assert preview.left_out == gold.details["left_out"]
    assert preview.left_out == {"agreed-neutral": 1, "undecided": 1, "labelled-once": 1, "unlabelled": 1}
