import pytest

from scoring.lexicons import history
from scoring.lexicons.editing import change_entry
from scoring.lexicons.selectors import lexicon_choices, lexicon_for
from scoring.models.lexicons import LexiconContent
from tests.workshop import FOUR_WORDS, Workshop, imported
from wifaq.errors import WifaqError
from wifaq.polarity.lexicon import Entry, default_lexicon, default_operators
from wifaq.polarity.workshop.changes import Change


@pytest.fixture
def shop(cast):
    return Workshop(cast)


def test_a_lexicon_starts_as_a_copy_of_the_default_or_empty(cast):
    for start in ("default", "empty"):
        cast.client(cast.manager).post(cast.url("lexicons/"), {"start": start, "name": "Ours"})
    copy, empty = (Workshop(cast, stored=stored) for stored in cast.project.lexicons.all())
    assert copy.lexicon == default_lexicon()
    assert (empty.lexicon.entries, empty.lexicon.operators) == ((), default_operators())
    assert (copy.stored.name, empty.stored.name) == ("Ours", "Ours (2)")


@pytest.mark.parametrize(
    ("files", "source"),
    [
        ({"positive-strong.txt": "رائع\n", "negative-weak.txt": "ممل\n"}, "positive-strong.txt"),
        ({"a.csv": "term,polarity,intensity\nرائع,positive,strong\nممل,negative,weak\n"}, "a.csv"),
        (
            {"a.tff": "type=strongsubj word1=رائع priorpolarity=positive\nword1=ممل priorpolarity=negative"},
            "mpqa",
        ),
        ({"EmotionLookupTable.txt": "رائع\t5\nممل\t-2\n"}, "sentistrength"),
    ],
)
def test_files_become_a_lexicon_whose_entries_keep_their_source(cast, files, source):
    assert imported(cast, files).state == "done"
    shop = Workshop(cast, stored=cast.project.lexicons.get())
    assert shop.classes == {"رائع": "positive-strong", "ممل": "negative-weak"}
    assert shop.entry("رائع").source == source


def test_a_bad_file_is_named_with_its_line_and_stores_nothing(cast):
    job = imported(cast, {"a.csv": "term,polarity\nرائع,positive\nممل,purple\n"})
    assert job.state == "failed" and "a.csv, line 3" in job.notes[0]
    assert not cast.project.lexicons.exists()


def test_edits_leave_earlier_versions_as_they_were(shop):
    first = shop.version
    shop.add("شيق", "positive-weak")
    shop.client.post(shop.entry_url("شيق") + "class/", {"class_code": "positive-strong"})
    shop.client.post(shop.entry_url("جيد"), {"term": "حسن", "class_code": "positive-weak"})
    shop.client.post(shop.entry_url("ممل"), {"remove": ""})
    history._built.cache_clear()  # as another process would see it
    assert shop.classes == {
        "رائع": "positive-strong",
        "حسن": "positive-weak",
        "سيئ": "negative-strong",
        "شيق": "positive-strong",
    }
    assert shop.entry("حسن").source == "start.csv"
    assert lexicon_for(shop.cast.project, first.pk)[0].entries == FOUR_WORDS
    assert "ممل" in shop.client.get(shop.url("?version=1")).text
    assert "ممل" in shop.export("csv", 1).decode() and "ممل" not in shop.export("csv").decode()


def test_one_edit_of_a_large_lexicon_stores_only_that_edit(cast):
    shop = Workshop(cast, default_lexicon().entries)
    shop.client.post(shop.entry_url("ممل") + "class/", {"class_code": "positive-weak"})
    assert shop.version.number == 2
    assert len(LexiconContent.objects.get(version=shop.version).json) < 400


def test_restoring_adds_a_version_and_editing_goes_on_from_it(shop):
    shop.client.post(shop.entry_url("ممل"), {"remove": ""})
    shop.client.post(shop.url("history/1/restore/"))
    shop.add("شيق", "positive-weak")
    assert [version.size for version in shop.stored.versions.all()] == [5, 4, 3, 4]
    assert shop.lexicon.entries[:4] == FOUR_WORDS


def test_two_editors_keep_each_others_changes_and_cannot_overwrite_one(shop):
    good, dull = shop.entry_url("جيد"), shop.entry_url("ممل")
    shop.client.post(good + "class/", {"class_code": "positive-strong"})
    other = shop.cast.client(shop.cast.manager)
    other.post(dull + "class/", {"class_code": "negative-strong"})
    assert other.post(good + "class/", {"class_code": "negative-weak"}).status_code == 409
    assert "changed or removed" in other.post(good, {"term": "جيد", "class_code": "negative-weak"}).text
    assert (shop.classes["جيد"], shop.classes["ممل"]) == ("positive-strong", "negative-strong")


def test_a_version_written_during_an_edit_is_built_on(shop):
    def overtaken(current):
        if len(current.entries) == 4:
            change_entry(shop.stored, None, Entry("شيق", "positive"), user=None)
        return history.ChangeSet([Change(None, Entry("رديء", "negative"))])

    version = history.add_version(shop.stored, overtaken, step="edit", user=None)
    assert (version.number, version.size) == (3, 6)
    assert list(shop.classes)[4:] == ["شيق", "رديء"]


def test_a_listed_word_changes_only_once_its_class_has_been_shown(shop):
    assert "already in the lexicon" in shop.add("جَيِّد", "negative-weak").text
    assert shop.version.number == 1
    shop.add("جَيِّد", "negative-weak", seen="positive-weak جيد")
    assert (shop.classes["جيد"], shop.version.size) == ("negative-weak", 4)


def test_a_term_that_repeats_another_or_could_never_match_is_refused(shop):
    assert (
        "already in this lexicon"
        in shop.client.post(shop.entry_url("جيد"), {"term": "رائع", "class_code": "positive-weak"}).text
    )
    assert "would never match" in shop.add("،،", "positive-weak").text
    assert shop.version.number == 1


def test_two_editors_of_an_operator_list_both_keep_their_changes(shop):
    lines = shop.client.get(shop.url("operators/attenuators/")).context["form"]["terms"].value()
    for added in ("نتفة 30", "حبتين ٤٠٪"):
        shop.client.post(shop.url("operators/attenuators/"), {"version": 1, "terms": f"{lines}\n{added}"})
    assert shop.lexicon.operators.attenuators == default_operators().attenuators | {"نتفة": -30, "حبتين": -40}
    for added, message in (
        ("نتفة 60", "Someone else has changed"),
        ("نتفة 160", "from 1 to 100"),
        ("نتفة", "must end in"),
    ):
        assert (
            message
            in shop.client.post(shop.url("operators/attenuators/"), {"version": 1, "terms": f"{lines}\n{added}"}).text
        )
    assert "نتفة" in shop.client.get(shop.url("history/2/")).text


def test_choices_offer_the_default_and_each_version_of_this_project_only(shop):
    shop.add("شيق", "positive-weak")
    assert [name for _id, name in lexicon_choices(shop.cast.project)] == [
        "Default lexicon",
        "Ours, version 2",
        "Ours, version 1",
    ]
    other = type(shop.cast.project).objects.create(name="Other", slug="other")
    assert lexicon_choices(other) == [("", "Default lexicon")]
    with pytest.raises(WifaqError, match="no such version"):
        lexicon_for(other, shop.version.pk)


def test_only_a_manager_deletes_a_lexicon(shop):
    assert shop.client.post(shop.url("delete/")).status_code == 403
    shop.cast.client(shop.cast.manager).post(shop.url("delete/"))
    assert not LexiconContent.objects.exists()
