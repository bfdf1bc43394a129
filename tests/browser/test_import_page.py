import os

import pytest
from playwright.sync_api import expect


@pytest.fixture
def folder(tmp_path):
    for name, text in {"pos/10.txt": "رائع", "pos/2.txt": "جميل", "neg/1.txt": "ممل", ".git/a.txt": "x"}.items():
        path = tmp_path / "oca" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return tmp_path / "oca"


def finish_import(page):
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Files read")).to_be_visible()


def drop(page, path):
    box = page.locator(".drop-zone").bounding_box()
    drag = {
        "x": box["x"] + 20,
        "y": box["y"] + 20,
        "data": {"items": [], "files": [str(path)], "dragOperationsMask": 1},
    }
    browser = page.context.new_cdp_session(page)
    for kind in ("dragEnter", "dragOver", "drop"):
        browser.send("Input.dispatchDragEvent", {"type": kind, **drag})


@pytest.mark.parametrize("way", ["chosen", "dropped"])
def test_a_folder_keeps_its_order_and_the_labels_of_its_folders(cast, visit, worker, folder, way):
    page = visit(cast.manager, cast.url("import/"))
    if way == "chosen":
        page.get_by_label("Choose a folder").set_input_files(folder)
    else:
        drop(page, folder)
    finish_import(page)
    stored = cast.project.documents.order_by("pk").values_list("key", "label")
    assert list(stored) == [("1.txt", "negative"), ("2.txt", "positive"), ("10.txt", "positive")]


def test_import_waits_until_ambiguous_labels_are_answered(cast, visit, worker, tmp_path):
    (tmp_path / "a.csv").write_text("text,label\nرائع,1\nممل,0\n", encoding="utf-8")
    page = visit(cast.manager, cast.url("import/"))
    with page.expect_navigation():  # until the preview's script is there to send a choice
        page.get_by_label("Choose files").set_input_files(tmp_path / "a.csv")
    expect(page.get_by_role("button", name="Import", exact=True)).to_be_disabled()
    with page.expect_navigation():
        page.get_by_label("0", exact=True).select_option("negative")
    finish_import(page)
    assert cast.project.gold_standards.get().counts == {"positive": 1, "negative": 1}


def test_an_oversize_file_is_refused_before_it_is_sent(cast, visit, tmp_path):
    (tmp_path / "big.csv").touch()
    os.truncate(tmp_path / "big.csv", 600 * 2**20)
    page = visit(cast.manager, cast.url("import/"))
    page.get_by_label("Choose files").set_input_files(tmp_path / "big.csv")
    expect(page.get_by_role("alert")).to_contain_text("512 MB for a file")
