import json

FILM = "الفيلم جميل لكن نهايته مملة"


def test_it_prints_a_line_for_each_document_and_needs_no_database(wifaq, tmp_path):
    (tmp_path / "texts.csv").write_text(f"id,text,label\na,{FILM},5\nb,😍 رائع,1\n", encoding="utf-8")
    lines = [json.loads(line) for line in wifaq("segment", "texts.csv", "--json").splitlines()]
    assert lines == [
        {"id": "a", "text": FILM, "segments": [{"start": 0, "end": 11}, {"start": 12, "end": 27}]},
        {"id": "b", "text": "😍 رائع", "segments": [{"start": 0, "end": 6}]},
    ]
    assert not (tmp_path / "home").exists()


def test_sentences_are_shown_as_a_table(wifaq, tmp_path):
    (tmp_path / "film.txt").write_text(f"{FILM}. أنصح به.", encoding="utf-8")
    table = wifaq("segment", "film.txt", "--unit", "sentence")
    assert "segments: 2" in table
    assert f"0      28  {FILM}." in table


def test_a_missing_file_is_named(wifaq):
    assert "absent.txt" in wifaq("segment", "absent.txt", fails=True)
