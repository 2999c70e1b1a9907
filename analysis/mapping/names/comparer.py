"""What the comparers of people, titles and other names have in common."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Final, NamedTuple

from linkcrawl.analysis.mapping.index.postings import Spelling
from linkcrawl.analysis.mapping.index.words import to_ascii

# A comparison gives odds: how much more likely the site means this record than one that the table
# lacks. The same name, with no namesake, is right about 60 times in 61.
SAME_NAME: Final = 60.0
# The names are alike but for a part that tells two apart: a middle initial or a sequel number.
CONFLICT: Final = -1.0
# A name that is partly spelled out fits by chance more often, the more records share its telling
# word. Its odds are halved when that word has this many postings.
CROWD: Final = 10

Frequencies = Mapping[str, int]  # how common words are in the table's names

_WORD = re.compile(r"[a-z0-9]+")
# What parts the fields of a page title: "Name | Site", "Name — Role", "Site :: Name".
SEPARATOR: Final = re.compile(r"\s+[-–—~/>]+\s+|\s*(?:[|·•»«›]|::|--)\s*|\s*—\s*")


class Name(NamedTuple):
    """One way to read a text as a name."""

    text: str
    words: tuple[str, ...]  # folded; a person's run from given names to surname
    purity: float = 1.0  # 1 if the text says nothing else; low if it only mentions the name
    trust: float = 1.0  # scales the odds of a reading that may have cut the real name short
    mark: str = ""  # a person's "jr" or "sr"; a title's article
    year: int | None = None
    main: int = 0  # how many words stand before a subtitle, or before the last half of "Barr-Smith"
    cut: bool = False  # the text ends in an ellipsis


class Comparer(ABC):
    """The rules for one kind of name."""

    kind: ClassVar[str]
    spelling: ClassVar[Spelling]
    # Whether such names are often ordinary words, so that a menu or genre can fit by chance.
    fits_by_chance: ClassVar[bool] = True

    @abstractmethod
    def read(self, text: str) -> Sequence[Name]:
        """The names that a text of the site may hold, the likeliest first."""

    @abstractmethod
    def parse(self, name: str) -> Sequence[Name]:
        """The readings of a record's name."""

    @abstractmethod
    def odds(self, seen: Name, held: Name, frequencies: Frequencies) -> float:
        """The odds that `seen` on the site means `held` in the table; 0, or `CONFLICT`."""

    @abstractmethod
    def clarity(self, name: Name, frequencies: Frequencies) -> float:
        """From 0 to 1, how surely this names something even if no record fits it."""

    def queries(self, name: Name) -> list[str]:
        """What to look up in the index."""
        return [name.text]

    def short_forms(self, names: Any) -> Any | None:
        """For an Arrow array of names, another form to file each under, or null."""
        return None


def fold(text: str) -> tuple[str, ...]:
    """The words of a text, in lower-case ASCII."""
    return tuple(_WORD.findall(to_ascii(text).lower().replace("'", "")))


def among_crowd(odds: float, frequency: int) -> float:
    return odds / (1 + frequency / CROWD)
