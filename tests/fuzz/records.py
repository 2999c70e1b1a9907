"""Coverage-guided fuzzing of the record readers: any bytes give records or an InputError.

pip install atheris
python tests/fuzz/records.py CORPUS_FOLDER -max_total_time=600
"""

import gzip
import sys
import tempfile
from contextlib import suppress
from itertools import product
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["analysis", "pipelines"]):
    from linkcrawl.analysis.mapping.records import (
        RecordSource,
        load_records,
        read_decisions,
        read_destinations,
    )
    from linkcrawl.analysis.mapping.records.joining import Additions, join
    from linkcrawl.output import write_rows
    from linkcrawl.pipelines.errors import InputError

FORMATS = ("csv", "csv.gz", "json", "parquet", "xlsx", "xml")
TEXT_SEEDS = [
    b'id,name,aliases\n007,"Quill, Tobin",T. Quill|Toby\n2,Jos\xc3\xa9,\n',
    b'sep=;\r\nStaff;;\r\n\r\nID;First name;Surname;Year\r\n="01";Jos\xe9;N\xfa\xf1ez;NA\r\n',
    "id\tname\n1\tIlse\n".encode("utf-16"),
    b'tconst\ttitleType\tprimaryTitle\toriginalTitle\tstartYear\ntt1\tmovie\t"A\tB\t\\N\n',
    b'{"id": 1, "name": "Ilse", "aliases": ["I", null]}\n{"id": 2.0, "name": {"a": "\\ud800"}}\n',
    b'[{"id": "a", "name": "Ilse"}]',
    b'<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE dblp SYSTEM "dblp.dtd"><dblp>'
    b'<www key="homepages/1"><author>J&ouml;rg</author><note type="affiliation">U</note></www>'
    b"</dblp>",
    b"url,record_id,decision\nhttp://a.test/,1,accept\nhttp://a.test/b,,reject\n",
    b"# pages\nhttp://a.test/x,y\n",
]


def write_seeds(corpus: Path) -> None:
    corpus.mkdir(exist_ok=True)
    for number, seed in enumerate([*TEXT_SEEDS, gzip.compress(TEXT_SEEDS[0])]):
        (corpus / f"seed-{number}").write_bytes(seed)
    for name in "seed.xlsx", "seed.parquet":
        write_rows({"id": int, "name": str}, [(1, "Ilse"), (2, None)], corpus / name)


def read_every_way(path: Path, data: bytes) -> None:
    path.write_bytes(data)
    for format, column in product(FORMATS, (None, "name")):
        source = RecordSource(str(path), column, format=format)
        with suppress(InputError):
            records = load_records(source)
            assert len(set(records.ids)) == len(records.names) == len(records.aliases)
            assert all(name and name == name.strip() for name in records.names)
            columns, rows = join(source, Additions(["url"], {records.ids[0]: ["found"]}))
            assert all(len(row) == len(columns) for row in rows)
    for read in read_decisions, read_destinations:
        with suppress(InputError):
            read(path)


if __name__ == "__main__":
    write_seeds(Path(sys.argv[1]))
    with tempfile.TemporaryDirectory() as folder:
        atheris.Setup(sys.argv, lambda data: read_every_way(Path(folder, "input"), data))
        atheris.Fuzz()
