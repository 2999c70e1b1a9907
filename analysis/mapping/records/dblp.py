"""The people of DBLP's XML dump.

A person is a <www> record whose key begins with "homepages/". Its first <author> is the primary
name and the others are aliases. The dump spells accents as HTML entities that its DTD declares;
they are taken from Python's table, so that no DTD is read.
"""

from __future__ import annotations

from collections.abc import Iterator
from html.entities import html5
from typing import Any
from xml.parsers import expat

from linkcrawl.analysis.mapping.records.cells import ALIAS_SEPARATOR
from linkcrawl.analysis.mapping.records.input_file import InputFile
from linkcrawl.analysis.mapping.records.raw import Preset, RawTable, Row
from linkcrawl.analysis.mapping.records.text_lines import LONGEST_LINE
from linkcrawl.pipelines.errors import InputError

_HEADER = ("id", "name", "aliases", "affiliation", "homepage")
_CHUNK_BYTES = 1 << 20


def dblp_table(file: InputFile) -> RawTable:
    preset = Preset("id", "name", "aliases", ("affiliation",))
    return RawTable(file.label, _HEADER, lambda: _people(file), preset)


def _people(file: InputFile) -> Iterator[Row]:
    collector = _PersonCollector(file.label)
    with file.open() as stream:
        try:
            while chunk := stream.read(_CHUNK_BYTES):
                collector.parser.Parse(chunk)
                if stream.tell() - collector.held_from > LONGEST_LINE:
                    raise InputError(
                        f"{file.label} has a record over the limit of {LONGEST_LINE:,} bytes."
                    )
                yield from collector.take()
            collector.parser.Parse(b"", True)
        except (expat.ExpatError, LookupError, ValueError) as error:
            raise InputError(f"{file.label} is cut off or not valid XML: {error}.") from error
    yield from collector.take()


class _PersonCollector:
    """Listens to text only inside a person, since nine tenths of the dump are publications."""

    def __init__(self, label: str) -> None:
        self._label = label
        self.parser: Any = expat.ParserCreate()
        self.parser.UseForeignDTD()  # Unknown entities are then reported, not fatal.
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self._start_root
        self._person_start: int | None = None
        self._rows: list[Row] = []
        self._key = ""
        self._fields: dict[str, list[str]] = {}
        self._field = ""
        self._text: list[str] = []

    @property
    def held_from(self) -> int:
        """The first byte that is still in memory: of an open person, or of an open tag."""
        return self._person_start or int(self.parser.CurrentByteIndex)

    def take(self) -> list[Row]:
        rows, self._rows = self._rows, []
        return rows

    def _start_root(self, tag: str, attributes: dict[str, str]) -> None:
        if tag != "dblp":
            raise InputError(f"{self._label} is XML or HTML, and not DBLP's dump. Save it as CSV.")
        self.parser.StartElementHandler = self._start_outside

    def _start_outside(self, tag: str, attributes: dict[str, str]) -> None:
        # A disambiguation page collects the papers of namesakes, and is nobody.
        if (
            tag == "www"
            and attributes.get("key", "").startswith("homepages/")
            and "disambiguation" not in attributes.get("publtype", "")
        ):
            self._key, self._person_start = attributes["key"], self.parser.CurrentByteIndex
            self._fields = {"author": [], "affiliation": [], "url": []}
            self._listen(self._start_inside, self._end, self._text.append, self._entity)

    def _start_inside(self, tag: str, attributes: dict[str, str]) -> None:
        self._field = attributes.get("type", "") if tag == "note" else tag
        self._text.clear()

    def _entity(self, name: str, is_parameter: bool) -> None:
        self._text.append(html5.get(f"{name};", f"&{name};"))

    def _end(self, tag: str) -> None:
        if self._field in self._fields:
            self._fields[self._field].append("".join(self._text))
        self._field = ""
        if tag != "www":
            return
        self._person_start = None
        self._listen(self._start_outside, None, None, None)
        if names := self._fields["author"]:  # A merged person has only a cross-reference left.
            aliases = ALIAS_SEPARATOR.join(names[1:])
            affiliations = ALIAS_SEPARATOR.join(self._fields["affiliation"])
            homepage = next(iter(self._fields["url"]), "")
            self._rows.append((self._key, names[0], aliases, affiliations, homepage))

    def _listen(self, start: Any, end: Any, text: Any, entity: Any) -> None:
        self.parser.StartElementHandler = start
        self.parser.EndElementHandler = end
        self.parser.CharacterDataHandler = text
        self.parser.SkippedEntityHandler = entity
