from playwright.sync_api import expect

from tests.workshop import Workshop


def press_on_arabic_layout(page, code, key):
    page.evaluate(
        "([code, key]) => document.body.dispatchEvent(new KeyboardEvent('keydown', {code, key, bubbles: true}))",
        [code, key],
    )


def test_keys_rule_on_entries_whatever_the_layout(cast, visit):
    shop = Workshop(cast)
    page = visit(cast.adjudicator, shop.url("validate/"))  # جيد, رائع, سيئ, ممل
    press_on_arabic_layout(page, "KeyQ", "ض")
    for key in ("Enter", "Delete", "Delete", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#queue .state")).to_have_text(["Validated", "Validated", "Removed", "Validated"])
    expect(page.locator("#done")).to_have_text("4")
    assert shop.classes == {"جيد": "positive-strong", "رائع": "positive-strong", "ممل": "negative-weak"}
    page.keyboard.press("Enter")
    expect(page.locator(".empty")).to_contain_text("validated")


def test_a_ruling_that_is_not_saved_says_so_and_can_be_given_again(cast, visit):
    shop = Workshop(cast)
    page = visit(cast.adjudicator, shop.url("validate/"))
    first = page.locator("#queue tbody tr").first
    page.context.set_offline(True)
    page.keyboard.press("KeyR")
    expect(first).to_contain_text("Not saved")
    expect(first.locator(".badge")).to_have_text("Weak positive")
    page.context.set_offline(False)
    page.keyboard.press("ArrowUp")
    page.keyboard.press("KeyR")
    expect(first).to_contain_text("Validated")
    expect(page.locator("#problem")).to_be_hidden()
    assert shop.classes["جيد"] == "negative-strong"
