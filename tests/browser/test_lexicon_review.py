from playwright.sync_api import expect

from tests.browser.bench import press, press_on_arabic_layout
from tests.workshop import Workshop


def test_keys_rule_on_entries_whatever_the_layout(cast, visit):
    shop = Workshop(cast)
    page = visit(cast.adjudicator, shop.url("validate/"))  # جيد, رائع, سيئ, ممل
    press_on_arabic_layout(page, "KeyQ", "ض")
    press(page, "Enter", "Delete", "Delete", "ArrowUp", "Enter")
    expect(page.locator("#queue .state")).to_have_text(["Validated", "Validated", "Removed", "Validated"])
    expect(page.locator("#done")).to_have_text("4")
    assert shop.classes == {"جيد": "positive-strong", "رائع": "positive-strong", "ممل": "negative-weak"}
    press(page, "Enter")
    expect(page.locator(".empty")).to_contain_text("validated")


def test_a_ruling_that_is_not_saved_says_so_and_can_be_given_again(cast, visit):
    shop = Workshop(cast)
    page = visit(cast.adjudicator, shop.url("validate/"))
    first = page.locator("#queue tbody tr").first
    page.context.set_offline(True)
    press(page, "KeyR")
    expect(first).to_contain_text("Not saved")
    expect(first.locator(".badge")).to_have_text("Weak positive")
    page.context.set_offline(False)
    press(page, "ArrowUp", "KeyR")
    expect(first).to_contain_text("Validated")
    expect(page.locator("#problem")).to_be_hidden()
    assert shop.classes["جيد"] == "negative-strong"
