import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.urls import (
    MalformedUrlError,
    Scope,
    normalise,
    page_key,
    resolve,
    user_url,
)

BASE = "http://shop.test/men/list"


@pytest.mark.parametrize("path", ["/t/100%25-wool", "/t/no%235", "/t/black%26white", "/a%2Fb"])
def test_escapes_survive(path):
    assert resolve(path, BASE) == normalise(f"http://shop.test{path}") == f"http://shop.test{path}"


@pytest.mark.parametrize(
    "href",
    [
        "/l?c=red&PHPSESSID=77ab&utm_source=x",
        "/l;jsessionid=0A1B?c=red",
        "/l?sid=a13ff783b3641957845de929e8&c=red&gclid=1#top",
        "/l?my_session_id=k3j4h5g6f7d8s9a0q1w2e3r4t5&amp;amp;c=red&",
        "/l?c=red&sessionToken=Zx-9fQW_k2LmN8pRtY4vB7cD",
        "HTTP://user:secret@SHOP.test:80/./%6c?c=%72ed",
    ],
)
def test_spellings_of_one_url(href):
    assert resolve(href, BASE) == "http://shop.test/l?c=red"


@pytest.mark.parametrize(
    "query",
    [
        *("sid=12", "session=spring", "amplifier=1", "session=2024"),
        *("session_id=1", "sessionId=W3", "session_key=opening-keynote-2024-hall-b2"),
        *("session=OpeningKeynote2024", "session_id=1234567890123456789"),
        *("session_id=550e8400-e29b-41d4-a716-446655440000", "sessid=507f1f77bcf86cd799439011"),
    ],
)
def test_real_parameters_stay(query):
    assert resolve(f"?{query}", BASE) == f"{BASE}?{query}"


def test_a_host_has_one_spelling():
    assert normalise("http://bücher.test/") == normalise("http://xn--bcher-kva.test/")


@pytest.mark.parametrize("href", ["mailto:a@b.test", "javascript:void(0)", "ftp://[x"])
def test_other_schemes_are_no_links(href):
    assert resolve(href, BASE) is None


def test_a_page_key_folds_what_nearly_always_names_one_page():
    spellings = ["http://a.test/~x/", "https://a.test/%7Ex", "http://a.test//~x/index.html"]
    assert {page_key(normalise(url)) for url in spellings} == {"a.test/~x"}
    assert page_key("http://a.test/x%2Fy") != page_key("http://a.test/x/y")


def test_scope_is_the_start_hosts_and_their_subdomains():
    scope = Scope(["http://www.shop.test/", "http://127.0.0.1:8000/"], ["cdn.test"])
    inside = ["https://shop.test/", "http://a.shop.test:81/", "http://x.cdn.test/"]
    outside = ["http://myshop.test/", "http://shop.test.evil.test/", "http://127.0.0.1:8001/"]
    assert all(url in scope for url in [*inside, "http://127.0.0.1:8000/x"])
    assert not any(url in scope for url in outside)


@pytest.mark.parametrize(
    ("typed", "message"),
    [("shop.test/men", "Did you mean 'https://shop.test/men'"), ("ftp://shop.test", "not a valid")],
)
def test_a_typed_url_is_refused_with_its_fault(typed, message):
    with pytest.raises(InputError, match=message):
        user_url(typed)


PARTS = [*"/?#&=;%. \\aé:@", "..", "%2e", "%2F", "%25", "%6", "amp;", "utm_a", ";sid=1", "//", "#!"]


@settings(max_examples=600, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PARTS), max_size=10).map("".join), st.booleans())
def test_normalising_twice_changes_nothing(href, routes):
    try:
        url = resolve(href, BASE, routes=routes)
    except MalformedUrlError:
        return
    assert url is None or normalise(url, routes=routes) == url


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("127.0.0.1:8000", "'http://127.0.0.1:8000'"),
        ("localhost/men", "'http://localhost/men'"),
        ("[::1]:8000", "'http://[::1]:8000'"),
        ("localhost.shop.test", "'https://localhost.shop.test'"),
        ("//shop.test/", "'https://shop.test/'"),
        ("/people/100", "must begin with"),
        ("", "must begin with"),
    ],
)
def test_the_hint_for_part_of_a_url_could_work(text: str, hint: str) -> None:
    with pytest.raises(InputError) as raised:
        user_url(text)
    assert hint in str(raised.value)
