import pytest

from linkcrawl.analysis.mapping.records import Decisions, read_decisions, read_destinations
from linkcrawl.pipelines.errors import InputError

HEADER = "url,record_id,decision\n"


@pytest.fixture
def file(tmp_path):
    def file(text):
        (tmp_path / "list").write_text(text)
        return tmp_path / "list"

    return file


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff# staff\r\nhttp://A.test/x,y\r\n\r\n http://a.test/b \r\nhttp://a.test/b",
        'Name;URL\nAnn;"http://A.test/x,y"\nBo;http://a.test/b\nCy;\n',
        "url\nhttp://A.test/x,y\nhttp://a.test/b\n",
    ],
)
def test_destinations_keep_their_spelling(file, text):
    assert read_destinations(file(text)) == ("http://A.test/x,y", "http://a.test/b")


@pytest.mark.parametrize(
    ("text", "message"),
    [("a.test/ann\n", "Did you mean 'https://a.test/ann'"), ("url\n", "names no URL")],
)
def test_bad_destinations(file, text, message):
    with pytest.raises(InputError, match=message):
        read_destinations(file(text))


def test_the_later_decision_on_a_pair_counts(file):
    rows = (
        "http://A.test/a,007,accept\nhttp://a.test/b,'=1,Yes\nhttp://a.test/a,007,reject\n"
        "http://a.test/c,,\x1b[31mreject\x1b[0m\nhttp://a.test/d,9,\n"
    )
    assert read_decisions(file(HEADER + rows)) == Decisions(
        accepted=(("http://a.test/b", "=1"),),
        rejected=(("http://a.test/a", "007"), ("http://a.test/c", "")),
    )


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("http://a.test/,1,maybe\n", "'maybe'. Write accept or reject"),
        ("http://a.test/,,accept\n", "without a record_id"),
        ("http://a.test/,1,accept\nhttp://a.test/,2,accept\n", "both '1' and '2'"),
    ],
)
def test_bad_decisions(file, rows, message):
    with pytest.raises(InputError, match=message):
        read_decisions(file(HEADER + rows))
