"""What every kind of record has to say about its names."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, Final, NamedTuple

from linkcrawl.analysis.mapping.domains.scripts import are_homophones, is_short_transcription
from linkcrawl.analysis.mapping.domains.vocabulary import AROUND_TITLES, MENU_LABELS
from linkcrawl.analysis.mapping.index.postings import Spelling
from linkcrawl.analysis.mapping.index.words import to_ascii

# A comparison gives odds: how much more likely the site means this record than one that the table
# lacks. The same name, with no namesake, is right about 60 times in 61.
SAME_NAME: Final = 60.0
# The names are alike but for a part that tells two apart: a middle initial or a sequel number.
CONFLICT: Final = -1.0
# A name that is partly spelled out fits by chance more often, the more records share its telling
# word. Its odds are halved when that word has this many postings.
COMMON_WORD: Final = 10
LONG_NAME: Final = (
    4  # words; the odds of a fit grow with length up to here, as chance fits get rare
)
# Any text might be a title, so one that fits no record is never as plausible as a person's name.
UNKNOWN_NAME: Final = 0.8
# The trust of a reading that leaves words out: those that sites put around names, or all the other
# fields of the text.
WITHOUT_FILLER: Final = 0.5
ONE_FIELD: Final = 0.2
# How far a text is taken to be the name, if the name is one of its fields or a part of a sentence.
FIELD_SALIENCE: Final = 0.8
SENTENCE_SALIENCE: Final = 0.5
SIDE_PAGE_SALIENCE: Final = 0.25  # "Dry Season: Cast"
SOUNDS_ALIKE: Final = 1 / 200  # a thing's name of a few syllables, in another script
MIN_TELLING_LETTERS: Final = 4  # a shorter word turns up inside others

Frequencies = Mapping[str, int]  # how common words are in the table's names
ANY_WORD: Final = ""  # its frequency is the number of records

_WORD = re.compile(r"[a-z0-9]+")
# What parts the fields of a page title: "Name | Site", "Name — Role", "Site :: Name".
SEPARATOR: Final = re.compile(r"\s+[-–—~/>]+\s+|\s*(?:[|｜·•»«›]|::|--)\s*|\s*—\s*")


class Name(NamedTuple):
    """One way to read a text as a name."""

    text: str
    words: tuple[str, ...]  # folded; a person's run from given names to surname
    salience: float = 1.0  # 1 if the text says nothing else; low if it only mentions the name
    trust: float = 1.0  # scales the odds of a reading that may have cut the real name short
    mark: str = ""  # a person's "jr"; a title's article; a company's legal form; a product's maker
    year: int | None = None
    main: int = 0  # how many words stand before a subtitle, or before the last half of "Barr-Smith"
    cut: bool = False  # the text ends in an ellipsis


class Domain(ABC):
    """The rules for one kind of record. The defaults suit things, whose names can be any words."""

    kind: ClassVar[str]  # its value of `--kind`
    label: ClassVar[str]  # for a sentence such as "Compared the names as ..."
    spelling: ClassVar[Spelling]
    # People's names have a shape of their own. Any other name may also be a menu entry or a genre.
    personal: ClassVar[bool] = False
    # Whether the subject's own site is a better answer than the profile that links on to it.
    prefers_own_site: ClassVar[bool] = True
    # Whether the record's page may be its entry in a service such as IMDb, for want of another.
    accepts_services: ClassVar[bool] = False
    # Whether a large table has nearly every ordinary word for a name, as one of films does.
    names_any_word: ClassVar[bool] = False
    has_makers: ClassVar[bool] = False  # whether a brand may be a part of a name, or be left out

    @abstractmethod
    def read(self, text: str) -> Sequence[Name]:
        """The names that a text of the site may hold, the likeliest first."""

    @abstractmethod
    def parse(self, name: str, maker: str = "") -> Sequence[Name]:
        """The readings of a record's name. `maker` is its brand, if the table has one."""

    @abstractmethod
    def odds(self, seen: Name, held: Name, frequencies: Frequencies) -> float:
        """The odds that `seen` on the site means `held` in the table; 0, or `CONFLICT`."""

    def exact_odds(self, name: Name) -> float:
        """The odds of a record that is spelled just like this."""
        return SAME_NAME * min(len(name.words), LONG_NAME) ** 2

    def spelling_odds(
        self, seen: Name, spellings: Sequence[Name], frequencies: Frequencies
    ) -> list[float]:
        """The odds of each of one record's spellings."""
        odds = [self.odds(seen, held, frequencies) * held.trust for held in spellings]
        return [o and self._by_script(o, seen, h) for o, h in zip(odds, spellings, strict=True)]

    def _by_script(self, odds: float, seen: Name, held: Name) -> float:
        """Names are compared by their sound, which in Chinese or Korean says too little."""
        if odds > 0 and are_homophones(seen.text, held.text):
            return CONFLICT
        by_sound = odds > 0 and not self.personal and is_short_transcription(seen.text, held.text)
        return odds * SOUNDS_ALIKE if by_sound else odds

    def plausibility(self, name: Name, frequencies: Frequencies) -> float:
        """From 0 to 1, how surely this names something even if no record fits it."""
        if "".join(name.words) in MENU_LABELS or AROUND_TITLES.issuperset(name.words):
            return 0.0
        return UNKNOWN_NAME if any(len(word) > 1 and word.isalpha() for word in name.words) else 0.0

    def chance_namesakes(self, name: Name, frequencies: Frequencies) -> float:
        """How many records would bear this name by chance, going by how common its words are."""
        return 0.0

    def url_support(self, url_words: Sequence[str], name: Name) -> float:
        """From 0 to 1, how well the words of a URL spell a name."""
        main = name.words[: name.main or None]
        short = len(main) == 1 and len(main[0]) < MIN_TELLING_LETTERS
        return float(main[0] in url_words if short else "".join(main) in "".join(url_words))

    def is_written_in(self, name: Name, words: str) -> bool:
        """Whether a text, as folded words with a space around each, has the whole name."""
        return f" {' '.join(name.words)} " in words

    def queries(self, name: Name) -> list[str]:
        """What to look up in the index."""
        return [name.text]

    def index_forms(self, names: Any, makers: Any) -> Iterator[Any]:
        """Further forms to file names under: Arrow arrays as long as `names`, null for none.

        `makers` is such an array too, or None.
        """
        return iter(())


def fold(text: str) -> tuple[str, ...]:
    """The words of a text, in lower-case ASCII."""
    return tuple(_WORD.findall(to_ascii(text).lower().replace("'", "")))


def is_label(name: Name) -> bool:
    """Whether it is a menu's word, or only digits and single letters."""
    words = name.words
    return "".join(words) in MENU_LABELS or all(len(w) == 1 or w.isdigit() for w in words)


def by_frequency(odds: float, frequency: int) -> float:
    """The odds of a loose fit, whose telling word has this frequency in the table."""
    return odds / (1 + frequency / COMMON_WORD)
