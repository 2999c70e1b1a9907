"""Which record a text on a site means."""

import random
import re
import string
from itertools import pairwise

import pytest

from linkcrawl.analysis.mapping.domains.choice import DOMAINS, kind_of
from linkcrawl.analysis.mapping.domains.person_reading import parse_person, read_people
from linkcrawl.analysis.mapping.records import Records
from tests.support.mapping import matches, row_for, rows_of, site_of, table_of


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Prof. Dr. Ilse Varnholt, MSc", "Ilse Varnholt"),
        ("Quill Jr., Tobin", "Tobin Quill Jr."),
        ("Tobin Quill, Jr.", "Quill, Tobin, Jr."),
        ("Jose Nunez", "José Núñez"),
        ("Jose\u0301 Nu\u0301n\u0303ez", "José Núñez"),
        ("Jürgen Müller", "Juergen Mueller"),
        ("VARNHOLT Ilse", "Ilse Varnholt"),
        ("Varnholt, I.", "Ilse Varnholt"),
        ("Ilse Varnholt", "Varnholt I"),
        ("Bob Castley", "Robert J. Castley"),
        ('Robert "Bob" Castley', "Robert Castley"),
        ("Greg Farrley", "J. Gregory Farrley"),
        ("Steven Lundwick", "Stephen Lundwick"),
        ("Ann van der Berg", "Berg, Ann van der"),
        ("Ann Van Loan", "Ann VanLoan"),
        ("Ana Gálvez", "Ana Gálvez-Ortiz"),
        ("Haibin Lu", "Hai-Bin Lu"),
        ("Оксана Тарасова", "Oksana Tarasova"),
        ("张小明", "Xiaoming Zhang"),
        ("Siobhan O’Neil's Home Page", "Siobhan O'Neil"),
        ("Home page of Larry Page", "Larry Page"),
        ("Dean Quill", "Dean Quill"),
        ("S. H. Chang", "S. H. Chang"),
        ("Mira Tolland", "Mira Tolland 0002"),
        ("Oksana Kowalski", "Oksana Kovalski"),
        ("Mira Tollandd", "Mira Tolland"),
    ],
)
def test_one_person(tmp_path, text, name):
    row = row_for(tmp_path, text, table_of(name, "Noor Jorsen"), kind="person")
    assert (row.status, row.record) == ("matched", name)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Dana F. Okoro", "Dana L. Okoro"),
        ("Tobin Quill Sr.", "Tobin Quill Jr."),
        ("Daniela Eskaki", "Daniel Eskaki"),
        ("Michelle Eskaki", "Michael Eskaki"),
        ("Shilpa Brenova", "Shivani Brenova"),
        ("Noor Haldinmont", "Noor Haldismont"),
        ("Jian Lu", "Jiang Lu"),
        ("Bo Dong", "Dong Bo Min"),
        ("王伟", "王薇"),
        ("Personal Site", "Luigi Delle Site"),
        ("Varnholt", "Ilse Varnholt"),
    ],
)
def test_two_people(tmp_path, text, name):
    assert row_for(tmp_path, text, table_of(name), kind="person").status == "none"


def test_an_alias_without_the_initial_does_not_lift_a_conflict(tmp_path):
    records = Records.of(["Dana Okoro"], aliases=["D. Okoro|Dana L. Okoro"])
    assert row_for(tmp_path, "Dana F. Okoro", records).status == "none"
    assert row_for(tmp_path, "Dana L. Okoro", records).record == "Dana Okoro"


def test_an_initial_is_not_enough_for_a_common_surname(tmp_path):
    crowd = [
        f"{given}{letter} Lund"
        for given in ("Ar", "Be", "Ce", "Do")
        for letter in string.ascii_lowercase
    ]
    assert row_for(tmp_path, "T. Lund", table_of("Tobin Lund", *crowd)).status == "none"


def test_namesakes_are_ambiguous_unless_context_decides(tmp_path):
    names = "Mira Tolland 0001", "Mira Tolland 0002"
    reader = site_of(
        tmp_path, {"/": '<title>Saltmarsh University</title><a href="/p/1">Mira Tolland</a>'}
    )
    row = rows_of(reader, Records.of(names))["/p/1"]
    assert (row.status, row.record_id) == ("ambiguous", "")
    assert row.candidates == "1: Mira Tolland 0001 | 2: Mira Tolland 0002"
    assert rows_of(reader, Records.of(names), min_confidence=0)["/p/1"].status == "ambiguous"
    employers = {"affiliation": ["Highfell University", "Saltmarsh University"]}
    assert matches(reader, Records.of(names, context=employers)) == {"/p/1": "2"}


TITLES = table_of(
    *["Long Tide, The", "Long Tide, The", "Dry Season", "A Winter in the Glass Mountains"],
    *["Harbour Lights", "Harbour Lights 2", "People of the Salt Coast", "Signal: First Light"],
    *["Orchard 2", "Spider-Moth", "Frontière, La (The Border Post)", "1984", "Salt & Stone"],
    year=[str(year) for year in (1954, 1987, 2017, 1961, 1988, 1990, 1971, *range(2001, 2007))],
)


@pytest.mark.parametrize("kind", ["title", "auto"])
@pytest.mark.parametrize(
    ("text", "record"),
    [
        ("People", ""),
        ("The Long Tide (1987)", "Long Tide, The/1987"),
        ("The Long Tide, 1954", "Long Tide, The/1954"),
        ("The Long Tide (2020)", ""),
        ("Dry Season (2016)", "Dry Season/2017"),
        ("A Winter in the Glass Mou…", "A Winter in the Glass Mountains/1961"),
        ("A Winter in the ...", "A Winter in the Glass Mountains/1961"),
        ("A Winter in the Glass Mount", "A Winter in the Glass Mountains/1961"),
        ("Harbour Lights 3", ""),
        ("Harbour Lights: Part II", "Harbour Lights 2/1990"),
        ("Harbor Lights", "Harbour Lights/1988"),
        ("Harbour Lights: The Reckoning", ""),
        ("Signal (2001)", "Signal: First Light/2001"),
        ("Orchard II: The Harvest", "Orchard 2/2002"),
        ("Spidermoth - Official Trailer", "Spider-Moth/2003"),
        ("The Border Post", "Frontière, La (The Border Post)/2004"),
        ("La Frontiere", "Frontière, La (The Border Post)/2004"),
        ("1984 (2005)", "1984/2005"),
        ("Salt and Stone", "Salt & Stone/2006"),
    ],
)
def test_titles(tmp_path, text, record, kind):
    row = row_for(tmp_path, text, TITLES, kind=kind)
    assert (row.record_id, row.status) == (record, "matched" if record else "none")


@pytest.mark.parametrize(
    ("text", "record"),
    [
        ("_thread — Low-level threads", "_thread"),
        ("thread ¶", "thread"),
        ("Kestrel Widgets, Inc.", "Kestrel Widgets"),
        ("C++", "C++"),
        ("Model X 200", ""),
        ("ModelX 100", "Model X 100"),
        ("Widgets", ""),
    ],
)
def test_other_names(tmp_path, text, record):
    records = table_of("_thread", "thread", "Kestrel Widgets", "C", "C++", "Model X 100")
    assert row_for(tmp_path, text, records, kind="text").record == record


@pytest.mark.parametrize(
    ("names", "header", "kind"),
    [
        (["Ilse Varnholt", "Quill Jr., Tobin", "Mira Tolland 0001"], "name", "person"),
        (["ILSE VARNHOLT", "TOBIN QUILL"], "", "person"),
        (["ilse varnholt", "robert quill", "mary tolland"], "", "person"),
        (["Long Tide, The", "Dry Season", "People of the Salt Coast"], "name", "title"),
        (["Dry Season"], "Film Title", "title"),
        (["json", "os.path", "zlib"], "name", "text"),
        (["Kestrel Widgets", "Highfell Tools"], "company", "organisation"),
        ([""], "", "text"),
    ],
)
def test_the_kind_is_chosen_from_the_data(names, header, kind):
    assert kind_of(names, header) == kind


def test_a_few_names_with_years_are_titles():
    assert kind_of(["Dry Season"], "name", ["year"]) == "title"


@pytest.mark.parametrize("kind", DOMAINS)
def test_any_text_can_be_read_and_compared(kind):
    rng, domain = random.Random(0), DOMAINS[kind]
    pieces = re.split(" ", "Ann Lee van Jr. Dr. The II 2 1987 (1987) Part of A i , , : - | ( ) …")
    pieces += re.split(" ", "'s \" & / _ ¶ 王伟 É ß ½ 😀 Ph.D. a.k.a. http://x e@x ǅ ー")
    pieces += ["\u0301", "\u200b"]
    texts = [
        rng.choice(["", " "]).join(rng.choices(pieces, k=rng.randint(0, 6))) for _ in range(3000)
    ]
    for text, other in pairwise(texts):
        for seen in (name for name in domain.read(text) if name.words):
            assert 0 <= domain.plausibility(seen, {}) <= 1
            assert domain.queries(seen)
            for held in (*domain.parse(other), *domain.parse(text)):
                assert not held.words or domain.odds(seen, held, {}) >= -1


def test_plain_names_read_as_they_would_the_long_way():
    rng = random.Random(0)
    words = ["Ann", "Li", "A.", "B.", "Van", "Dr", "Jr", "Page", "Quill", "Md", "Of", "Ii", "Xu"]
    for _ in range(2000):
        text = " ".join(rng.choices(words, k=rng.randint(1, 7)))
        # A leading space is enough to miss the short cut.
        assert parse_person(text)[1:] == parse_person(f" {text}")[1:]
        assert [n[1:] for n in read_people(text)] == [n[1:] for n in read_people(f" {text}")]
