import bz2
import gzip
import json
import lzma
import os
import threading
import tracemalloc
from datetime import datetime

import pyarrow as pa
import pytest
from pyarrow import parquet

from linkcrawl.analysis.mapping.records import RecordSource, load_records
from linkcrawl.analysis.mapping.records.formats import open_source
from linkcrawl.pipelines.errors import InputError

CLEAN = 'id,name,aliases\n007,José Núñez,Pepe Núñez|J. Núñez\n12,"Quill, Tobin",\n'
PEOPLE = [("007", "José Núñez", "Pepe Núñez|J. Núñez"), ("12", "Quill, Tobin", "")]


@pytest.fixture
def load(tmp_path):
    def load(content, column="name", name="records.csv", **options):
        path = tmp_path / name
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_records(RecordSource(str(path), column, **options))

    return load


def triples(records):
    return list(zip(records.ids, records.names, records.aliases, strict=True))


def with_separator(separator):
    return CLEAN.replace(",", separator).replace(f"Quill{separator}", "Quill,")


VARIANTS = {
    "clean": CLEAN,
    "windows": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": CLEAN.replace("\n", "\r"),
    "unicode text": with_separator("\t").encode("utf-16"),
    "semicolons": with_separator(";"),
    "bars": with_separator("|").replace("Pepe Núñez|J. Núñez", '"Pepe Núñez|J. Núñez"'),
    "commas in a title": "Staff, by name, 2024\n" + with_separator(";").replace('"', ""),
    "excel hint": "sep=;\n" + with_separator(";"),
    "title rows": 'Staff list\n"Exported" today,by,me\n\n' + CLEAN,
    "padded title rows": "Name,,\n,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n , ,\n"),
    "header case": CLEAN.replace("id,name,aliases", " ID , Name,ALIASES"),
    "spaces": CLEAN.replace("007,José Núñez", " 007 , José\u00a0 Núñez\u200b"),
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
    "markup": CLEAN.replace("José Núñez", "<b>Jos&eacute;</b> \x1b[1mNúñez\x1b[0m&nbsp;"),
    "guarded id": CLEAN.replace("007", '="007"'),
    "short row": CLEAN.replace('Tobin",', 'Tobin"'),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "missing value marker": CLEAN.replace('Tobin",', 'Tobin",NA'),
    "two files joined": CLEAN.replace("\n12", "\n\ufeffid,name,aliases\n12"),
    "footer": CLEAN + "2 rows,,\n",
    "records.csv.gz": gzip.compress(CLEAN.encode()),
    "records.v2.TXT.bz2": bz2.compress(CLEAN.encode()),
    "records.xz": lzma.compress(CLEAN.encode()),
    "records.jsonl": '{"id": "007", "name": "José Núñez",'
    ' "aliases": ["Pepe Núñez", "J. Núñez"]}\n\n'
    '{"name": "Quill, Tobin", "id": 12.0}\n',
    "records.json": json.dumps(
        [dict(zip(("id", "name", "aliases"), row, strict=True)) for row in PEOPLE], indent=2
    ),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_variant_reads_as_the_clean_file(load, variant):
    name = variant if variant.startswith("records.") else "records"
    assert triples(load(VARIANTS[variant], name=name, alias_column="aliases")) == PEOPLE


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["Łukasz Wąsik", "Michał Żółć"], "cp1250"),
        (["Søren Müller", "Siobhán O’Hara", "Žofia Šul"], "cp1252"),
        (["José Núñez"], "mac_roman"),
        (["Ann", "Bo"], "utf-16-le"),
        (["Иван Петров", "Мария Сидорова", "Алексей Смирнов", "Ольга Кузнецова"], "cp1251"),
    ],
)
def test_another_encoding_is_asked_for_and_then_read(load, names, encoding):
    content = "\n".join(["name", *names]).encode(encoding)
    with pytest.raises(InputError, match=r"is not utf-8 text, as at 'n.*--encoding"):
        load(content)
    assert list(load(content, encoding=encoding).names) == names


def test_a_byte_order_mark_wins_over_the_option(load):
    assert list(load("name\nJiří\n".encode("utf-8-sig"), encoding="cp1250").names) == ["Jiří"]


@pytest.mark.parametrize("ending", ["jsonl", "json", "csv.gz"])
def test_a_file_whose_name_misleads_needs_its_format(load, ending):
    content = VARIANTS[f"records.{ending}"]
    with pytest.raises(InputError, match="--format"):
        load(content, column=None, name="piped")
    assert triples(load(content, name="piped", format=ending, alias_column="aliases")) == PEOPLE


@pytest.mark.parametrize(
    "content", ["id;Firma;Ort, Land\n1;Quill, Inc;Leeds\n", "Liste, 2024\nNr;Firma\n1;Quill Inc\n"]
)
def test_an_unclear_delimiter_is_asked_for(load, content):
    with pytest.raises(InputError, match="--delimiter"):
        load(content, column=None)
    assert load(content, column="Firma", delimiter=";").names[0].startswith("Quill")


def test_a_tsv_file_may_have_commas_in_its_header(load):
    assert list(load("name\tcity, state\nAnn\tErie, PA\n", name="a.tsv").names) == ["Ann"]


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ({"encoding": "latin-99"}, "not an encoding"),
        ({"format": "excel"}, "--format must be one of"),
        ({"delimiter": "semicolon"}, "--delimiter must be"),
    ],
)
def test_a_wrong_option_is_named(load, option, message):
    with pytest.raises(InputError, match=message):
        load(CLEAN, **option)


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.csv.gz", "id,name\n1,"),
        ("a.jsonl.gz", '{"name": "'),
        ("a.xml.gz", '<dblp><www key="homepages/1"><author>'),
    ],
)
def test_a_line_of_800_mb_is_refused_without_being_read(load, name, start):
    content = gzip.compress(start.encode()) + gzip.compress(b"a" * 1_000_000) * 800
    tracemalloc.start()
    with pytest.raises(InputError, match="over the limit of 16,000,000"):
        load(content, name=name)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000_000


def test_one_column_may_hold_commas_and_is_numbered(load):
    records = load("name\nQuill, Tobin\nVarnholt, Ilse\n")
    assert triples(records) == [("1", "Quill, Tobin", ""), ("2", "Varnholt, Ilse", "")]
    assert "row numbers" in records.notes[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("id,name\n", "no rows with a value in 'name'"),
        ("id,nam,year\n1,A,2\n", "columns are: 'id', 'nam', 'year'. Did you mean 'nam'"),
        ("id,Name,NAME\n1,A,B\n", "2 columns named 'name'"),
        ("id,name\n7,Ann\n8,Bo\n7,Cy\n", r"duplicate ids: '7' \(Ann and Cy\)"),
        ("id,name\n7,Ann\n,Bo\n", "is empty for 'Bo'"),
        ("id,name\n1,Ann\n2,Quill, Tobin\n", "Line 3 .* has 3 cells, but the header has 2"),
        ('id,name\n1,"Ann\n2,Bo\n', "Line 2 .* quote that is not closed"),
        ("name\nJosé\nZoë\n".encode() + b"Ren\xe9\n", "not utf-8 text, as at .*Ren\ufffd"),
        ("<!DOCTYPE html><title>Log in</title>", "XML or HTML"),
        (None, "There is no file"),
    ],
)
def test_bad_file_is_refused_with_its_cause(load, content, message):
    with pytest.raises(InputError, match=message):
        load(content)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv.gz", gzip.compress(CLEAN.encode(), mtime=0)[:-12], "cut off"),
        ("a.csv.gz", CLEAN, "Cannot unpack .*--format"),
        ("a.jsonl", '{"name": "Ann"}\n{"name": \n', "Line 2 .* not valid JSON"),
        ("a.jsonl", '{"name": "Ann"}\n[1]\n', "Line 2 .* not a JSON object"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1", "old .xls workbook"),
        ("a.xlsx", b"PK\x03\x04 broken", "not a readable .xlsx"),
        ("a.parquet", b"PAR1 broken", "not a readable Parquet"),
        ("a.xml", "<staff><name>Ann</name></staff>", "not DBLP's dump"),
        ("a.xml", '<dblp><www key="homepages/1"><author>A', "cut off or not valid XML"),
    ],
)
def test_a_file_that_is_not_what_its_name_says_is_refused(load, name, content, message):
    with pytest.raises(InputError, match=message):
        load(content, name=name)


def test_parquet_with_numbers_lists_and_nulls(load, tmp_path):
    columns = {"id": [7, 8], "name": ["Ann", "Bo"], "aliases": [["A", "An"], None]}
    parquet.write_table(pa.table(columns), tmp_path / "a.parquet")
    records = load(None, name="a.parquet", alias_column="aliases")
    assert triples(records) == [("7", "Ann", "A|An"), ("8", "Bo", "")]


def test_parquet_times_that_python_cannot_hold(tmp_path):
    second, nanoseconds = 1_700_000_000 * 10**9, pa.timestamp("ns")
    columns = {
        "whole": pa.array([second], nanoseconds),
        "fine": pa.array([second + 1], nanoseconds),
        "listed": pa.array([[second + 1]], pa.list_(nanoseconds)),
        "time": pa.array([1], pa.time64("ns")),
        "late": pa.array([3_000_000], pa.date32()),
    }
    parquet.write_table(pa.table(columns), tmp_path / "a.parquet")
    [row] = open_source(RecordSource(tmp_path / "a.parquet")).rows()
    fine = "2023-11-14 22:13:20.000000001"
    whole = datetime(2023, 11, 14, 22, 13, 20)
    assert row == (whole, fine, [fine], "00:00:00.000000001", "10183-09-21")
    assert type(row[0]) is datetime  # and not pandas's own, which users need not have


def test_imdb_dump_needs_no_options(load):
    dump = (
        "tconst\ttitleType\tprimaryTitle\toriginalTitle\tisAdult\tstartYear\n"
        'tt01\tmovie\t"Dry Season\tSaison sèche\t0\t2017\n'
        'tt02\tmovie\t"Harbour"\t\\N\t0\t\\N\n'
    )
    records = load(gzip.compress(dump.encode()), column=None, name="title.basics.tsv.gz")
    assert triples(records) == [("tt01", '"Dry Season', "Saison sèche"), ("tt02", '"Harbour"', "")]
    assert list(records.context["startYear"]) == ["2017", ""]


def test_tsv_with_a_stray_quote_keeps_every_row(load):
    assert list(load('id\tname\n1\t"Bud\n2\t12" Single\n').names) == ['"Bud', '12" Single']


def test_dblp_dump_gives_its_people_without_the_dtd(load):
    dump = b"""<?xml version="1.0" encoding="ISO-8859-1"?>
    <!DOCTYPE dblp SYSTEM "dblp.dtd">
    <dblp>
    <article key="journals/x/1"><author>Not A Record</author><title>&Uuml;ber</title></article>
    <www key="homepages/1/2"><author>J&ouml;rg N&uacute;&ntilde;ez 0001</author>
      <author>J. Nunez</author><title>Home Page</title><note type="award">A prize</note>
      <note type="affiliation">Salt &amp; Coast University</note></www><www key="homepages/3">
      <author>Ilse Varnholt</author></www>
    <www key="homepages/4" publtype="disambiguation"><author>Mira Tolland</author></www>
    <www key="homepages/5"><crossref>homepages/3</crossref></www>
    <www key="www/tools"><author>A Site</author></www>
    </dblp>"""
    records = load(gzip.compress(dump), column=None, name="dblp.xml.gz")
    assert triples(records) == [
        ("homepages/1/2", "Jörg Núñez 0001", "J. Nunez"),
        ("homepages/3", "Ilse Varnholt", ""),
    ]
    assert list(records.context["affiliation"]) == ["Salt & Coast University", ""]


def test_without_a_column_every_text_column_is_searched(load):
    records = load(
        "id,title,first name,surname,known as,dept,email,age\n"
        "1,Dr,Ilse,Varnholt,Illy,Maths,iv@a.test,41\n"
        "2,Dr,Tobin,Quill,Toby,Physics,tq@a.test,52\n",
        column=None,
    )
    assert triples(records) == [("1", "Ilse Varnholt", "Illy"), ("2", "Tobin Quill", "Toby")]
    assert list(records.context) == ["title", "dept"]


@pytest.mark.parametrize("header", ["", "Full name\n"])
def test_a_bare_list_keeps_its_first_name(load, header):
    records = load(f"{header}Ilse Varnholt\nTobin Quill\n", column=None)
    assert list(records.names) == ["Ilse Varnholt", "Tobin Quill"]


def test_a_table_without_a_header_is_refused(load):
    with pytest.raises(InputError, match="no header"):
        load("1,Ilse Varnholt\n2,Tobin Quill\n", column=None)


def test_a_year_column_is_context_unasked(load):
    assert list(load("id,name,Year\n1,The Long Tide,1987.0\n").context["Year"]) == ["1987"]


def test_a_pipe_can_be_read(load, tmp_path):
    os.mkfifo(tmp_path / "records.csv")
    threading.Thread(target=(tmp_path / "records.csv").write_bytes, args=[CLEAN.encode()]).start()
    assert triples(load(None, alias_column="aliases")) == PEOPLE


def test_fingerprint_follows_the_file_and_the_columns(tmp_path):
    path = tmp_path / "people.csv"
    path.write_text("name\nAnn\n")
    before = RecordSource(str(path), "name").fingerprint()
    assert before == RecordSource(str(path), "name").fingerprint()
    assert before != RecordSource(str(path), "name", alias_column="other").fingerprint()
    path.write_text("name\nAnna\n")
    assert before != RecordSource(str(path), "name").fingerprint()
    assert RecordSource("sqlite:///people.db").fingerprint() is None
