import io

import openpyxl
import pytest

from wifaq.errors import WifaqError
from wifaq.formats.lexicons.class_lists import write_class_lists
from wifaq.formats.lexicons.files import read_lexicon, write_json
from wifaq.formats.lexicons.table import write_table
from wifaq.formats.lexicons.wordnet import read_synsets
from wifaq.formats.source import Source
from wifaq.polarity.classifier import LexiconClassifier
from wifaq.polarity.lexicon import Entry, Lexicon, Operators

WORDNET = (
    "# Arabic\tarb\turl\tCC BY-SA 3.0\n00000001-a\tarb:lemma\tرائِع\n00000001-a\tarb:lemma:root\tروع\n"
    "00000001-a\tarb:lemma\tخَلّاب\n00000002-n\tlemma\tمَلَل\n00000002-n\tarb:lemma:brokenplural\tأملال\n"
)
SAMPLE = Lexicon(
    (
        Entry("رائع", "positive", "strong", "wifaq", "adjective"),
        Entry("لا بأس", "positive", "weak", "annotations", learned_from="films"),
        Entry("-_-", "negative", "weak", "typed"),
        Entry("سيئ", "negative", "strong", "typed"),
    ),
    Operators(right_negators=("ليس",), amplifiers={"جدا": 40}),
)


def file(name, text, encoding="utf-8"):
    return Source(name, text.encode(encoding))


def classes(lexicon):
    return {entry.term: entry.class_code for entry in lexicon.entries}


@pytest.mark.parametrize(
    "text",
    [
        "term,polarity,intensity\nرائع,positive,strong\nممل,negative,\n",
        "My list\n\nPolarity;Intensity;Word\r\nPOS;2; رائع \r\nneg;1;\u200fممل\r\n",
        "الكلمة\tالقطبية\tالشدة\nرائع\tإيجابي\tقوي\nممل\tسلبية\tضعيفة\n",
        "term,class\nرائع,positive-strong\nterm,class\nممل,Weak negative\n",
        "term,polarity\nرائع,+2\nممل,-1.0\n",
        "رائع,positive,strong\nممل,negative,weak\n",
    ],
)
def test_tables_as_people_write_them(text):
    assert classes(read_lexicon([file("words.csv", text)])) == {"رائع": "positive-strong", "ممل": "negative-weak"}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "term,polarity\nرائع,positive\nممل,negativ\n", "a.csv, line 3: “negativ” is not a polarity"),
        ("a.csv", "term,polarity\nممل,not positive\n", "is not a polarity"),
        ("a.csv", "term,polarity,intensity\nرائع,positive,huge\n", "line 2: “huge” is not an intensity"),
        ("a.csv", "term,polarity\n,positive\n", "line 2: The term is missing"),
        ("a.csv", "term,polarity\nرائع,1\nممل,0\n", "0 could be negative or neutral"),
        ("a.csv", "term,polarity\n", "No positive or negative terms"),
        ("a.txt", "رائع\t1\nممل\t-1\n", "Head a table's columns"),
        ("words.txt", "رائع\n", "name a list for its class"),
        ("positive.txt", "رائع\nجيد\t3x\n", "line 2: A class's file has one term"),
        ("a.tff", "type=weaksubj word1=رائع\n", "line 1: An MPQA line"),
        ("EmotionLookupTable.txt", "رائع 4\n", "line 1: A SentiStrength line"),
        ("wn.tab", WORDNET, "WordNet has no polarities"),
        ("a.json", '{"entries": [{"term": "x", "polarity": "up"}]}', "not a Wifaq lexicon"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(name, text, message):
    with pytest.raises(WifaqError, match=message):
        read_lexicon([file(name, text)])


def test_a_folder_of_class_lists(tmp_path):
    (tmp_path / "Pos.txt").write_text('# mine\r\n:)\r\n"جيد\r\n\r\nحسن، والله \r\n', encoding="utf-8-sig")
    (tmp_path / "StrongNeg.txt").write_text("سيئ للغاية\nفظيع\nكريه\n", encoding="cp1256")
    (tmp_path / "README.md").write_text("About these lists")
    (tmp_path / ".DS_Store").write_bytes(b"\0\1")
    warnings = []
    assert classes(read_lexicon([tmp_path], warn=warnings.append)) == {
        **dict.fromkeys([":)", '"جيد', "حسن، والله"], "positive-weak"),
        **dict.fromkeys(["سيئ للغاية", "فظيع", "كريه"], "negative-strong"),
    }
    assert warnings == ["README.md is not a list of opinion words and was left out."]


def test_mpqa_is_read_by_key_and_neutral_clues_are_reported():
    text = (
        "type=strongsubj len=1 word1=رائع pos1=adj stemmed1=n m priorpolarity=positive\n"
        "type=weaksubj len=1 word1=ثقيل الظل pos1=anypos stemmed1=1 polarity=x priorpolarity=weakneg\n"
        "type=weaksubj len=1 word1=قرار pos1=noun stemmed1=n priorpolarity=both\n"
    )
    warnings = []
    assert read_lexicon([file("clues.txt", text)], warn=warnings.append).entries == (
        Entry("رائع", "positive", "strong", "mpqa", "adjective"),
        Entry("ثقيل الظل", "negative", "weak", "mpqa"),
    )
    assert warnings == ["clues.txt, line 3: “قرار” is neither positive nor negative and was left out."]


def test_nileulex_under_its_notice():
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = "Free for research"
    for _row in range(8):
        book.active.append([""])
    book.active.append(["Term", "Polarity", "Egyptian/collequial ", "MSA"])
    book.active.append([" حلو ", "positive", 1, 0])
    book.active.append(["دمه تقيل", "compound_neg", 1, 0])
    book.save(content)
    assert read_lexicon([Source("nile.xlsx", content.getvalue())]).entries == (
        Entry("حلو", "positive", "weak", "nileulex"),
        Entry("دمه تقيل", "negative", "weak", "nileulex"),
    )


def test_sentistrength_with_wildcards_boosters_and_negators():
    lexicon = read_lexicon(
        [
            file("EmotionLookupTable.txt", "ممت*\t4\tcomment\r\nعادي\t-1\r\nممل\t-2\r\n"),
            file("EmoticonLookupTable.txt", ":(\t-1\n"),
            file("BoosterWordList.txt", "بزيادة\t2\nيادوب\t-1\n"),
            file("NegatingWordList.txt", "مشي\n"),
        ]
    )
    assert classes(lexicon) == {"ممت*": "positive-strong", "ممل": "negative-weak", ":(": "negative-weak"}
    classifier = LexiconClassifier(lexicon, "paper")
    assert list(classifier.decision_function(["ممتازة بزيادة", "يادوب ممل", "مشي ممل", ":("])) == [4, -0.5, 0.6, -1]


def test_wordnet_gives_lemmas_only():
    assert read_synsets(file("wn.tab", WORDNET)) == [("adjective", ["رائِع", "خَلّاب"]), ("noun", ["مَلَل"])]
    with pytest.raises(WifaqError, match="line 1: A WordNet line"):
        read_synsets(file("wn.tab", "term,polarity\n"))


def test_what_is_written_reads_back():
    assert read_lexicon([Source("a.json", write_json(SAMPLE))]) == SAMPLE
    assert read_lexicon([Source("a.csv", b"".join(write_table(SAMPLE)))]).entries == SAMPLE.entries
    assert classes(read_lexicon([Source("a.zip", write_class_lists(SAMPLE))])) == classes(SAMPLE)
    one_class = Lexicon(SAMPLE.entries[:1])
    assert classes(read_lexicon([Source("a.zip", write_class_lists(one_class))])) == classes(one_class)
