import pyarrow as pa
import pytest

from linkcrawl.analysis.mapping.index.postings import Postings, Spelling

NAMES = [
    "Mitchell Wand", "J. Gregory Morrisett", "José Núñez", "Hai-Bin Li", "Siobhan O'Neil", "",
    "Wanda Mitchell 0002", "Madonna", "Ana Homem Almeida Correia", "王伟", "???",
]  # fmt: skip


def found(names, text, spelling=Spelling(digits=False), **options):  # noqa: B008
    hits = Postings.of(pa.array(names), spelling).search(pa.array([text]), 5, **options)
    return [names[name] for name in hits.name]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Wand, Mitch", "Mitchell Wand"),
        ("Mitchell Wnad", "Mitchell Wand"),
        ("Mitchell Vand", "Mitchell Wand"),
        ("Greg Morrisett", "J. Gregory Morrisett"),
        ("jose nunez", "José Núñez"),
        ("Haibin Li", "Hai-Bin Li"),
        ("S. ONeil", "Siobhan O'Neil"),
        ("Wanda Mitchell", "Wanda Mitchell 0002"),
        ("MADONNA", "Madonna"),
        ("Ana Almeida", "Ana Homem Almeida Correia"),
        ("Wei Wang", "王伟"),
    ],
)
def test_the_nearest_name_comes_first(text, name):
    assert found(NAMES, text)[0] == name


def test_texts_without_words_and_empty_tables_find_nothing():
    assert found(NAMES, "") == found(NAMES, "?!") == found([""], "Ann Lee") == []
    nothing = pa.array([], pa.string())
    assert len(Postings.of(nothing, Spelling()).search(pa.array(["Ann"]), 5).name) == 0
    assert len(Postings.of(pa.array(NAMES), Spelling()).search(nothing, 5).name) == 0


def test_any_word_finds_names_that_share_only_one():
    assert found(NAMES, "Magic Wand", any_word=True) == ["Mitchell Wand"]
    assert found(NAMES, "Old Wand") == []


def test_stop_words_count_only_where_a_name_has_no_others():
    spelling = Spelling(stop_words=frozenset({"the", "of"}))
    assert found(["Fox, The", "The Tide", "The"], "Fox", spelling) == ["Fox, The"]
    assert found(["Fox, The", "The Tide", "The"], "The", spelling) == ["The"]


def test_namesakes_pass_the_limit():
    assert len(found([f"Wei Wang {number:04}" for number in range(40)], "Wei Wang")) == 40
