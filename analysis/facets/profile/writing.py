"""Write a site's profile as a short commented file, which `--profile` reads back.

What the user stated is written as it stands. A guess is written as a comment with its reason, so
that an unedited file changes nothing.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence

from linkcrawl.analysis.facets.profile.guess import Guess
from linkcrawl.analysis.facets.profile.site import SiteProfile


def profile_text(profile: SiteProfile, attributes: Sequence[str]) -> str:
    intro = [
        "# What linkcrawl made of this site. To correct a guess, take the # off its line, edit it,",
        "# and crawl again with --profile and this file. What the file states wins.",
    ]
    sections = (intro, _items(profile), _pager(profile), _filters(profile, attributes))
    return "\n\n".join("\n".join(lines) for lines in sections) + "\n"


def _items(profile: SiteProfile) -> Iterator[str]:
    places = profile.places
    yield "[items]"
    yield "# A regular expression for the URLs of item pages."
    pattern = "|".join(shape.url_pattern() for shape in profile.items.shapes.all)
    yield _line("urls", profile.stated.item_urls, pattern)
    yield "# A CSS selector for the links of a listing's results."
    yield from _reasons(places.main.values())
    yield from (
        _remark(f"Cards with {g.value!r} are left out", g) for g in places.strangers.values()
    )
    yield _line("results", profile.stated.results, ", ".join(places.main) or places.first)


def _pager(profile: SiteProfile) -> Iterator[str]:
    yield "[pager]"
    yield "# A CSS selector for the link to a listing's next page."
    yield _line("next", profile.stated.next_page, "a[rel=next]")
    yield '# Parameters that ask for larger pages, or "" for none.'
    yield from _reasons([profile.page_size] if profile.page_size else [])
    guessed = profile.page_size.value if profile.page_size else ""
    yield _line("page_size", profile.stated.page_size, guessed)
    if profile.keeps_state is not None and profile.keeps_state.value:
        yield _remark("Listings are fetched without the site's cookies", profile.keeps_state)


def _filters(profile: SiteProfile, attributes: Sequence[str]) -> Iterator[str]:
    stated = profile.stated
    yield "[filters]"
    yield f"# Found: {_toml(list(attributes))}"
    yield '# Attributes to leave out, or single values as "Attribute: Value".'
    yield _line("ignore", list(stated.ignored) or None, list(attributes[:1]))
    yield "# Parameters that change how items are shown, and select none."
    yield from _reasons(profile.presentation.values())
    yield _line("presentation", list(stated.presentation) or None, list(profile.presentation))
    yield "\n[filters.rename]"
    yield from (f"{_toml(old)} = {_toml(new)}" for old, new in stated.renamed.items())
    yield from (f"# {_toml(name)} = {_toml(name)}" for name in attributes[:1] if not stated.renamed)
    yield "\n# A filter that was missed, with the URL of each value's listing."
    for name, values in stated.added.items():
        yield f"[filters.add.{_toml(name)}]"
        yield from (f"{_toml(label)} = {_toml(url)}" for label, url in values.items())
    if not stated.added:
        yield '# [filters.add."Fabric"]\n# "Linen" = "/shop?fabric=linen"'


def _line(key: str, stated: object, guessed: object) -> str:
    return f"# {key} = {_toml(guessed)}" if stated is None else f"{key} = {_toml(stated)}"


def _reasons(guesses: Iterable[Guess[str]]) -> Iterator[str]:
    for guess in guesses:
        yield _remark(_toml(guess.value), guess)


def _remark(what: str, guess: Guess[str] | Guess[bool]) -> str:
    remark = f"#   {what}: {guess.because} (confidence {guess.confidence:.2f})"
    return "".join(character if character.isprintable() else " " for character in remark)


def _toml(value: object) -> str:
    """JSON spells strings and lists of them as TOML does."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", " ")
