from playwright.sync_api import expect

from tests.browser.bench import press, saved
from tests.reviews import annotated, with_gold
from wifaq.records import Expression


def test_one_button_leads_to_scores_and_a_cell_to_its_texts(cast, worker, visit):
    with_gold(cast, annotated("العرض رائع", "negative"))
    page = visit(cast.adjudicator, cast.url("evaluation/"))
    page.get_by_role("button", name="Run the evaluation").click()
    expect(page.get_by_role("row", name="Lexicon classifier").first).to_contain_text("98.0%")
    page.locator("svg a[href*='method=lexicon&gold=negative&predicted=positive']").click()
    expect(page.locator(".explanation mark")).to_have_text(["رائع"])


def test_a_manager_turns_suggestions_on_and_the_key_a_accepts_one(cast, worker, visit):
    first, second = cast.add_segments("الفندق ليس جيدا", "الطعام رائع")
    settings = visit(cast.manager, cast.url("settings/suggestions/"))
    settings.get_by_label("Show suggestions to annotators").check()
    settings.get_by_role("button", name="Save").click()
    expect(settings.get_by_text("Segments that now have a suggestion: 2.")).to_be_visible(timeout=90_000)

    page = visit(cast.first, cast.url("annotate/"))
    expect(page.locator(".badge.suggested").first).to_have_text("Suggested: Negative")
    press(page, "a")
    saved(page)
    stored = first.annotations.get()
    assert (stored.polarity, stored.suggested) == ("negative", True)
    assert stored.expressions == (Expression(7, 15, "negative", "weak"),)
    assert not second.annotations.exists()
