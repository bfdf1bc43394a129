"""Documents, other tools' projects, and damaged or oversized files of every kind."""

import contextlib
import io
import json
import random
import re

import docx
import msgspec
import openpyxl
import pytest

from tests.zips import parts_of, zipped
from wifaq.errors import WifaqError
from wifaq.formats.reading import ReadOptions, Source, preview, read, sources_at
from wifaq.formats.writing import FORMATS
from wifaq.records import Annotation, Decision, Expression

TEXT = "😀 الفندق رائع"
WONDERFUL = (Expression(9, 13, "positive", "strong"),)
WEBANNO = (
    "#FORMAT=WebAnno TSV 3.3\n#T_SP=webanno.custom.Opinion|polarity\n#T_SP=webanno.custom.Topic|value\n\n\n"
    f"#Text={TEXT}\n1-1\t0-2\t😀\tpos[1]\t_\t\n1-2\t3-9\tالفندق\tpos[1]\thotel\t\n"
    "1-3\t10-14\tرائع\tpos[1]|Strong Positive[2]\t_\t\n"
)
SEMEVAL = (
    '<Reviews><Review rid="7"><sentences><sentence id="7:0"><text>الفندق رائع</text><Opinions>'
    '<Opinion target="الفندق" polarity="positive" from="0" to="6"/></Opinions></sentence>'
    '<sentence id="7:1"><text>وصلنا ليلا</text></sentence></sentences></Review></Reviews>'
)
BRAT = {"amal/a.txt": TEXT, "amal/a.ann": "T1\tCue 9 13\tرائع\nA1\tPolarity T1 pos\nA2\tLevel T1 strong\n"}
PARAGRAPHS = [
    "قال الناقد إن الفيلم رائع جدا، لكن لا أحد في الإسكندرية شاهده.",
    "هاتف Nova 12 ممتاز فعلا (حقا) وسعره 1,250 ريالا في عام ٢٠٢٤!",
    "أَعْجَبَنِي كِتَابُكَ «الجديد» الآن.",
]


def label_studio(start=9, end=13):
    span = {"start": start, "end": end, "text": "رائع", "labels": ["positive-strong"]}
    result = [
        {"from_name": "tone", "type": "choices", "value": {"choices": ["pos"]}},
        {"from_name": "topic", "type": "choices", "value": {"choices": ["hotel"]}},
        {"id": "s", "from_name": "cue", "type": "labels", "value": span},
    ]
    annotations = [{"completed_by": 3, "result": result}, {"completed_by": 4, "was_cancelled": True, "result": []}]
    return json.dumps([{"id": 1, "data": {"text": TEXT}, "annotations": annotations}])


def doccano(*labels):
    return "".join(
        json.dumps({"id": number, "text": TEXT, "label": label, "Comments": []}) + "\n"
        for number, label in enumerate(labels)
    )


def saved(document):
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def word_file():
    document = docx.Document()
    document.add_paragraph(PARAGRAPHS[0])
    document.add_table(1, 1).cell(0, 0).text = PARAGRAPHS[1]
    return saved(document)


def sources(files):
    return [Source(name, data.encode() if isinstance(data, str) else data) for name, data in files.items()]


def work(files, **options):
    return [s.annotations for d in read(sources(files), ReadOptions(**options)).documents for s in d.segments]


@pytest.fixture(scope="module")
def pdf(browser):
    with browser.new_page() as page:
        page.set_content('<body dir="rtl">' + "".join(f"<p>{line}</p>" for line in PARAGRAPHS))
        return page.pdf()


def test_a_pdf_comes_out_in_reading_order_and_ordinary_letters(pdf):
    assert read([Source("a.pdf", pdf)]).documents[0].text.splitlines() == PARAGRAPHS


def test_a_word_document_gives_its_paragraphs_and_tables():
    assert read([Source("a.docx", word_file())]).documents[0].text.splitlines() == PARAGRAPHS[:2]


def test_folders_named_for_a_class_label_their_documents(tmp_path):
    files = {"pos/1.txt": "رائع\r\nجدا", "neg/1.txt": "ممل", "pos/cover.png": "x", "pos/.hidden.txt": "x"}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
    for found in (sources_at([tmp_path]), [Source("a.zip", zipped(files))]):
        corpus = read(found)
        assert [(d.text, d.label) for d in corpus.documents] == [("ممل", "negative"), ("رائع\nجدا", "positive")]
        assert len({d.id for d in corpus.documents}) == 2
        assert [note.count for note in corpus.notes] == [1]


@pytest.mark.parametrize("offsets", [(9, 13), (10, 14)])
def test_label_studio_in_code_points_or_in_its_older_units(offsets):
    assert work({"a.json": label_studio(*offsets)}) == [[Annotation("user-3", "positive", WONDERFUL)]]


def test_doccanos_files_are_merged_and_repeated_texts_kept():
    archive = zipped(
        {"amal.jsonl": doccano([[10, 14, "Strong Positive"]], []), "badr.jsonl": doccano(["neg"], ["pos"])}
    )
    assert work({"a.zip": archive}) == [
        [Annotation("amal", None, WONDERFUL), Annotation("badr", "negative")],
        [Annotation("badr", "positive")],
    ]


def test_an_inception_project_gives_authors_and_decisions():
    names = [
        "annotation/a.txt/amal",
        "annotation/a.txt/badr",
        "annotation/a.txt/INITIAL_CAS",
        "curation/a.txt/CURATION_USER",
    ]
    files = {f"{name}.tsv": WEBANNO for name in names} | {"source/a.txt": TEXT, "exportedproject.json": "{}"}
    corpus = read([Source("p.zip", zipped(files))])
    ((segment,),) = [d.segments for d in corpus.documents]
    assert segment.annotations == [Annotation(name, "positive", WONDERFUL) for name in ("amal", "badr")]
    assert segment.decision == Decision("CURATION_USER", "positive", WONDERFUL)
    assert "Topic" in corpus.notes[0].message


def test_lone_webanno_files_are_named_for_their_authors():
    (annotations,) = work({"amal.tsv": WEBANNO, "badr.txt": WEBANNO.replace("\n", "\r\n")})
    assert [a.annotator for a in annotations] == ["amal", "badr"]


def test_brat_folders_are_merged():
    files = BRAT | {"badr/a.txt": TEXT, "badr/a.ann": f"T1\tNegative 0 13\t{TEXT}\n"}
    assert work(files) == [[Annotation("amal", None, WONDERFUL), Annotation("badr", "negative", ())]]


def test_semeval_sentences_are_segments_with_gold():
    (document,) = read(sources({"a.xml": SEMEVAL})).documents
    assert [(document.text[s.start : s.end], s.gold) for s in document.segments] == [
        ("الفندق رائع", "positive"),
        ("وصلنا ليلا", None),
    ]


def test_nul_and_half_an_emoji_are_replaced():
    corpus = read(sources({"a.jsonl": '{"text": "a\\u0000\\ud83d \\ud83d\\ude00\\\\u0000", "score": NaN}'}))
    assert corpus.documents[0].text == "a\ufffd\ufffd 😀\\u0000"


def far_off_cell():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "text"
    return saved(book)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (lambda: {"a.json": label_studio(2, 6)}, "item 1: The span from 2 to 6 should read"),
        (lambda: {"a.tsv": WEBANNO.replace("10-14", "9-13")}, "line 9: The span"),
        (lambda: BRAT | {"amal/a.ann": "T1\tpos 2 6\tرائع"}, "line 1: The span"),
        (lambda: {"a.xml": SEMEVAL.replace('to="6"', 'to="5"')}, "id 7:0: The span"),
        (lambda: {"a.jsonl": doccano([[10, 99, "pos"]])}, "outside its segment"),
        (lambda: {"a.jsonl": '{"text": "ab", "segments": [{"start": 0, "end": 3}]}'}, "outside the text"),
        (lambda: {"a.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}, "entities"),
        (lambda: {"a.xml": "<a>" * 99 + "</a>" * 99}, "nested deeper"),
        (lambda: {"a.json": "[" * 100_000}, "nested deeper"),
        (lambda: {"a.json": '{"text": "a", "m": ' + "[" * 60 + "]" * 60 + "}"}, "nested deeper"),
        (lambda: {"a.txt": "a" * 2_000_001}, "2,000,000 characters"),
        (lambda: {"a.txt": "a\0b"}, "NUL"),
        (lambda: {"a.zip": zipped({"a.txt": bytes(70_000_000)})}, "would unpack"),
        (lambda: {"a.xlsx": far_off_cell()}, "20,000,000 cells"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(files, message):
    with pytest.raises(WifaqError, match=message):
        read(sources(files()))


def test_paths_in_a_zip_lead_nowhere(tmp_path, monkeypatch):
    (tmp_path / "inner").mkdir()
    monkeypatch.chdir(tmp_path / "inner")
    assert read([Source("a.zip", zipped({"../b.txt": "رائع"}))]).documents[0].id == "b.txt"
    assert [path.name for path in tmp_path.rglob("*")] == ["inner"]


SPLICES = [
    b"",
    b'"',
    b"\n",
    b"\t",
    b",",
    b"null",
    b"[]",
    b"{}",
    b"-1",
    b"9" * 30,
    b"\\ud83d",
    b"\\u0000",
    b"\0",
    b"\xff",
]


def damaged(data, chance):
    if data.startswith(b"PK") and chance.random() < 0.7:
        parts = parts_of(data)
        name = chance.choice(list(parts))
        return zipped(parts | {name: damaged(parts[name], chance)})
    at, other = chance.randrange(len(data) + 1), chance.randrange(len(data) + 1)
    splice = chance.choice([*SPLICES, data[other : other + 20]])
    return data[:at] + splice + data[at + chance.choice([0, 1, 1, 2, 5, 30, len(data)]) :]


def undated(data):
    """Without the time of writing, so that every run damages the same bytes."""
    if data.startswith(b"PK"):
        return zipped({name: undated(part) for name, part in parts_of(data).items()})
    data = re.sub(rb"D:\d{14}", b"D:20200101000000", data)
    return re.sub(rb"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d", b"2020-01-01T00:00:00", data)


def test_damaged_files_give_storable_documents_or_a_users_error(pdf, rounds=30):
    documents = read(sources({"amal.tsv": WEBANNO})).documents
    samples = {f"{name}.{export.extension}": b"".join(export.write(documents)) for name, export in FORMATS.items()}
    samples |= {
        "a.tsv": WEBANNO,
        "a.xml": SEMEVAL,
        "a.json": label_studio(),
        "a.jsonl": doccano([[10, 14, "pos"]], ["neg"]),
    }
    samples |= {"a.zip": zipped(BRAT), "a.docx": word_file(), "a.pdf": pdf, "a.txt": TEXT}
    samples |= {"a.csv": "id,text,annotator,label\n1,أ,x,pos\n1,أ,y,neg\n", "b.csv": "text,a,b\nأ,1,-1\nب,0,1\n"}
    chance = random.Random(7)
    for sample in sources(samples):
        whole = undated(sample.data)
        for _ in range(rounds):
            files = [Source(sample.name, damaged(whole, chance))]
            with contextlib.suppress(WifaqError):
                preview(files)
                for document in read(files).documents:
                    assert b"\\u0000" not in msgspec.json.encode(document).replace(b"\\\\", b"")
                    assert all(0 <= s.start < s.end <= len(document.text) for s in document.segments or ())


def test_a_preview_of_long_jsonl_documents_reads_only_the_first_of_them():
    lines = [{"id": str(number), "text": "a" * 900_000, "segments": []} for number in range(5)]
    source = Source("long.jsonl", msgspec.json.Encoder().encode_lines(lines))
    start, whole = preview([source]), preview([source], whole=True)
    assert (start.counts.documents, start.complete) == (3, False)
    assert (whole.counts.documents, whole.complete) == (5, True)
