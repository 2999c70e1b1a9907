"""Read the titles of films, books and the like: years, articles, numerals and subtitles."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from linkcrawl.analysis.mapping.domains.decorations import (
    DATE,
    EDGES,
    FIELD_END,
    YEAR,
    beside_review,
    peeled,
    set_apart,
)
from linkcrawl.analysis.mapping.domains.domain import (
    FIELD_SALIENCE,
    LONG_NAME,
    ONE_FIELD,
    SENTENCE_SALIENCE,
    SEPARATOR,
    SIDE_PAGE_SALIENCE,
    WITHOUT_FILLER,
    Name,
    fold,
)
from linkcrawl.analysis.mapping.domains.scripts import runs_of_one_script, with_narrow_forms
from linkcrawl.analysis.mapping.domains.vocabulary import (
    AROUND_TITLES,
    ARTICLES,
    MENU_LABELS,
    TITLE_SIDE_PAGES,
)

# The trust of a reading that leaves words out.
WITHOUT_OWNER = 0.05  # "Bram Stoker's Dracula"; but also "Ocean's Eleven"
# What follows a colon may be a title after a rubric, or the subtitle of a film that the table
# lacks. However long it is, it needs a year or the URL to agree.
A_GUESS = 0.01

_ROMAN = "ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx"
_SPELLED = "one two three four five six seven eight nine ten eleven twelve thirteen"
NUMERALS = {word: str(value) for value, word in enumerate(_ROMAN.split(), 2)} | {
    word: str(value) for value, word in enumerate(_SPELLED.split(), 1)
}
COUNTERS = frozenset({"part", "pt", "chapter", "vol", "volume", "episode", "ep", "no"})
ABBREVIATIONS = {"doctor": "dr", "mister": "mr", "saint": "st", "versus": "vs"}
_SPELLINGS = NUMERALS | ABBREVIATIONS

_BRACKETED_YEAR = re.compile(rf"\s*[(\[](?:[^()\[\]]*[\s,])?({YEAR})\b[^()\[\]]*[)\]]")
# "(Dry Season, 2017)" after a translated title.
_TITLE_AND_YEAR = re.compile(rf"\(([^(),;]{{4,}})[,;][^()]*?{YEAR}\)")
_LOOSE_YEAR = re.compile(rf"(?<=\S)[\s,|·•–—-]+({YEAR})(?!\w)")
_OPENING_YEAR = re.compile(rf"({YEAR})(?:{FIELD_END.pattern})")
_ELLIPSIS = re.compile(r"\s*(?:…|\.\s?\.\s?\.|\.\.)\s*$")
_MOVED_ARTICLE = re.compile(rf"(.+?), ({'|'.join(sorted(ARTICLES))})'?(\s*[:(].*| - .*|)$", re.I)
_ELIDED_ARTICLE = re.compile(r"^(l)['’]", re.IGNORECASE)
SUBTITLE = r":|\s[-–—]+\s|,? or:|, or\b"
_SUBTITLE = re.compile(SUBTITLE)
_BRACKETS = re.compile(r"\s*[(\[](?:a\.?k\.?a\.?\s)?([^()\[\]]*)[)\]]")
_ALSO_KNOWN = re.compile(r"\s+(?:/|a\.?k\.?a\.?)\s+|\s*[|·•»«›]\s*|\s*::\s*", re.IGNORECASE)
_DATE = re.compile(DATE, re.IGNORECASE)
_BARE_YEAR = re.compile(rf"(?<![\w.#]){YEAR}(?!\w)")
_CONTRACTION = re.compile(r"(?:s?he|it|that|what|who|there|here|let|where)['’]s\b", re.IGNORECASE)
_LEADS_TO_TITLE = re.compile(r"\s(?:in|of|on|with|about|at)\s+(?=[A-Z0-9]\S*\s\S)")
_OWNER = re.compile(r"(?:\S+\s){0,3}?\S+(?:['’]s|s['’])\s+(?=\S)", re.IGNORECASE)


class _Part(NamedTuple):
    """A stretch of a text that may be the title."""

    text: str
    trust: float
    year: int | None
    salience: float = 1.0


@lru_cache(maxsize=1 << 15)
def parse_title(text: str, year: int | None = None) -> Name:
    """One title, with its article set apart and its numerals as digits.

    >>> name = parse_title("Long Tide, The: Part II")
    >>> name.mark, name.words, name.main
    ('the', ('long', 'tide', '2'), 2)
    """
    text, cuts = _ELLIPSIS.subn("", text.strip())
    if moved := _MOVED_ARTICLE.match(text):
        text = f"{moved[2]} {moved[1]}{moved[3]}"
    head, *tail = _SUBTITLE.split(_ELIDED_ARTICLE.sub(r"\1 ", text), maxsplit=1)
    main, subtitle = _words(head), _words(tail[0]) if tail else ()
    article = main[0] if len(main) > 1 and main[0] in ARTICLES else ""
    main = main[1:] if article else main
    words = main + subtitle
    return Name(text, words, mark=article, year=year, main=len(main) * bool(tail), cut=bool(cuts))


@lru_cache(maxsize=1 << 16)
def record_titles(text: str) -> tuple[Name, ...]:
    """A record's title, and any other that it gives in brackets."""
    text, year = _take_year(with_narrow_forms(text))
    runs = (parse_title(run, year)._replace(trust=ONE_FIELD) for run in _translations(text))
    return tuple(_distinct([parse_title(text, year), *_bracketed(text, year), *runs]))


def read_titles(text: str) -> list[Name]:
    """The whole text as a title, then whatever part of it may be the title.

    >>> [name.text for name in read_titles("Late Show: Dry Season (2017) - 4 stars")][1:3]
    ['Late Show: Dry Season', 'Dry Season']
    """
    text = with_narrow_forms(text)
    whole, year = _take_year(text)
    names = [parse_title(whole, year), *_bracketed(whole, year)]
    words = fold(whole)
    side_words = TITLE_SIDE_PAGES.intersection(words)
    parts = (inner for outer in _parts(text, whole, year) if outer.text for inner in _within(outer))
    for part in list(dict.fromkeys(parts))[1:]:
        name = parse_title(part.text, part.year)
        is_number = not any(map(str.isalpha, part.text))
        if is_number and (part.trust < WITHOUT_FILLER or " " in part.text or "page" in words):
            continue  # "Page 2 / 4"
        own = fold(part.text)
        if part.trust <= A_GUESS and TITLE_SIDE_PAGES.issuperset(own):
            continue
        salience = min(part.salience, FIELD_SALIENCE if "review" in words else 1.0)
        trust = part.trust
        if trust <= A_GUESS:
            trust /= min(len(name.words), LONG_NAME) ** 2 or 1
        salience = salience if side_words.issubset(own) else SIDE_PAGE_SALIENCE
        names.append(name._replace(trust=trust, salience=salience))
    return _distinct(names)


def year_among(words: str) -> int | None:
    """The first year in some words beside a title that is no part of a date."""
    found = _BARE_YEAR.search(_DATE.sub("", words))
    return int(found[0]) if found else None


def _parts(text: str, whole: str, year: int | None) -> Iterator[_Part]:
    """The stretches that something marks off: a year, "review", quotation marks, a bar."""
    yield _Part(whole, 1.0, year)
    if dated := _BRACKETED_YEAR.search(text, 1):
        yield _Part(text[: dated.start()], WITHOUT_FILLER, year, FIELD_SALIENCE)
        for lead in _LEADS_TO_TITLE.finditer(text, 0, dated.start()):  # "Loss in Dry Season (2017)"
            yield _Part(text[lead.end() : dated.start()], A_GUESS, year, SENTENCE_SALIENCE)
    else:
        dates = [date.span() for date in _DATE.finditer(text)]
        for loose in _LOOSE_YEAR.finditer(text):
            if not any(start <= loose.start(1) < end for start, end in dates):
                yield _Part(text[: loose.start()], WITHOUT_FILLER, int(loose[1]))
    if original := _TITLE_AND_YEAR.search(text, 1):
        yield _Part(original[1], ONE_FIELD, year, FIELD_SALIENCE)
    yield from (_Part(run, ONE_FIELD, year, FIELD_SALIENCE) for run in _translations(whole))
    if opening := _OPENING_YEAR.match(whole):
        yield _Part(whole[opening.end() :], WITHOUT_FILLER, year or int(opening[1]), FIELD_SALIENCE)
    if sides := beside_review(whole):
        before, after = sides
        yield _Part(before, WITHOUT_FILLER, year or year_among(after))
        yield _Part(after.partition(" | ")[0], A_GUESS if before else WITHOUT_FILLER, year)
    if len(fields := _ALSO_KNOWN.split(whole)) > 1:
        later = [field for field in fields[1:] if "".join(fold(field)) not in MENU_LABELS]
        trust = A_GUESS if dated else ONE_FIELD
        yield _Part(fields[0], ONE_FIELD, year or year_among(" ".join(later)), FIELD_SALIENCE)
        yield from (_Part(field, trust, year, FIELD_SALIENCE) for field in later)
    for inside in set_apart(whole):
        salience = FIELD_SALIENCE if sides or whole[1:].startswith(inside) else SENTENCE_SALIENCE
        trust = WITHOUT_FILLER if sides else ONE_FIELD
        yield _Part(inside, trust, year or year_among(whole.replace(inside, "")), salience)


def _within(part: _Part) -> Iterator[_Part]:
    """The part less its ornaments, and then less a rubric, a verdict or an owner."""
    yield part
    trust, core = min(part.trust, WITHOUT_FILLER), part.text
    for core in peeled(part.text):
        yield part._replace(text=core, trust=trust)
    for text in dict.fromkeys((part.text, core)):
        yield from (part._replace(text=bare, trust=trust) for bare in _without_filler(text))
    salience = min(part.salience, SENTENCE_SALIENCE)
    rests = [core]
    for end in FIELD_END.finditer(core):
        rests.append(rest := core[end.end() :])
        yield _Part(rest, A_GUESS, part.year, salience)
        yield _Part(core[: end.start()], A_GUESS, part.year or year_among(rest), salience)
    for rest in rests:
        if (owner := _OWNER.match(rest)) and not _CONTRACTION.match(rest):
            sure = min(trust, WITHOUT_OWNER) if rest == core else A_GUESS
            yield part._replace(text=rest[owner.end() :], trust=sure)


def _translations(text: str) -> Iterator[str]:
    """The same title in two scripts. A letter or two are a part of the other script's title."""
    return (run for run in runs_of_one_script(text) if len(run) > 2 or not run.isascii())


def _take_year(text: str) -> tuple[str, int | None]:
    """Take out a year in brackets. What follows it is another field, not a subtitle."""
    found = _BRACKETED_YEAR.search(text, 1)
    if found is None:
        return text, None
    rest = SEPARATOR.sub(" ", text[found.end() :]).strip()
    return text[: found.start()] + (f" | {rest}" if rest else ""), int(found[1])


def _bracketed(text: str, year: int | None) -> Iterator[Name]:
    inside = _BRACKETS.findall(text, 1)
    if inside and not any(_is_sequel_number(part) for part in inside):
        yield parse_title(_BRACKETS.sub("", text), year)._replace(trust=WITHOUT_FILLER)
        for part in inside:
            if not AROUND_TITLES.issuperset(fold(part)) and len(part) > len("PG-13"):
                yield parse_title(part, year)._replace(trust=ONE_FIELD)


def _is_sequel_number(text: str) -> bool:
    """True of "(Part 2)", but not of the age limit "(15)", or the "(II)" that parts namesakes."""
    words = _words(text)
    return len(words) == 1 and len(words[0]) == 1 and words[0].isdigit() and not text.isalpha()


def _without_filler(text: str) -> Iterator[str]:
    """The text less some or all of the filler at either end: "Watch Scary Movie online"."""
    tokens = text.split()
    filler = [AROUND_TITLES.issuperset(fold(token)) for token in tokens]
    if all(filler):
        return
    lead, trail = filler.index(False), filler[::-1].index(False)
    if _ELLIPSIS.search(text):
        trail = 0
    if lead == 1 and fold(tokens[0]) == ("the",):
        lead = 0
    for begin in sorted({0, max(lead - 1, 0), lead}):
        for dropped in sorted({0, max(trail - 1, 0), trail}):
            if begin or dropped:
                yield " ".join(tokens[begin : len(tokens) - dropped]).strip(EDGES)


def _words(text: str) -> tuple[str, ...]:
    words = [_SPELLINGS.get(word, word) for word in fold(text.replace("&", " and "))]
    for position in range(len(words) - 2, -1, -1):
        if words[position] in COUNTERS and (
            words[position + 1].isdigit() or words[position + 1] == "i"
        ):
            words[position : position + 2] = [words[position + 1].replace("i", "1")]
    return tuple(words)


def _distinct(names: list[Name]) -> list[Name]:
    """The most trusted reading of each title, in the order in which they first came."""
    best: dict[tuple[str, tuple[str, ...]], Name] = {}
    for name in names:
        key = name.mark, name.words
        if name.words and (key not in best or name.trust > best[key].trust):
            best[key] = name
    return list(best.values())
