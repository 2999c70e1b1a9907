import pytest

from linkcrawl.analysis.mapping.extraction import extract, parse_fields
from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.items import Page


def page(text, *contacts):
    return Page("http://a.test/", 200, text=text, data={"contacts": list(contacts)})


@pytest.mark.parametrize(
    ("field", "text", "value"),
    [
        ("email", "Write to Ann.Lee@cs.example.edu.", "ann.lee@cs.example.edu"),
        ("email", "ann [at] example [dot] edu", "ann@example.edu"),
        ("email", "ann AT cs DOT example DOT edu", "ann@cs.example.edu"),
        ("email", "I work at example.edu, @ann", ""),
        ("phone", "Fax: (607) 555-0100\nOffice: (607) 555-0142", "(607) 555-0142"),
        ("phone", "607-555-0100 (fax), +44 20 7946 0958", "+44 20 7946 0958"),
        ("phone", "Tel.: 0761 203-8100", "0761 203-8100"),
        ("phone", "1994-1997, pages 100-1200, ISBN 978-0-13-110362-7", ""),
        ("zip", "Report 14850\nIthaca, NY 14853-7501", "14853"),
        ("zip", "Boston, Massachusetts 02115", "02115"),
        ("office=Room (\\d{1,3})", "Find me in Room 12, or Room 3", "12"),
    ],
)
def test_value_on_a_page(field, text, value):
    assert list(extract(parse_fields([field]), [("u", [page(text)])])["u"].values()) == [value]


def test_the_sites_own_address_is_nobodys_but_its_zip_code_is_everybodys():
    footer = "web@a.test, Austin, TX 78712"
    pages = [(name, [page(footer, f"mailto:{name}%40a.test?subject=Hi")]) for name in "abc"]
    found = extract(parse_fields(["email,zip"]), [*pages, ("d", [page(footer)]), ("e", [])])
    assert found["a"] == {"email": "a@a.test", "zip": "78712"}
    assert found["d"] == {"email": "", "zip": "78712"}
    assert found["e"] == {"email": "", "zip": ""}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("fax", "knows email, phone, zip"),
        ("a=(", "no regular expression"),
        ("url=x", "cannot name"),
    ],
)
def test_bad_field(text, message):
    with pytest.raises(InputError, match=message):
        parse_fields([text])
