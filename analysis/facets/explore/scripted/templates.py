"""Learn where a request names a filter's value, from the requests that two presses sent."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Final, NamedTuple

from linkcrawl.analysis.facets.read.scripted.fields import Path, Request, fields_of, request_of

GUESSED: Final = "label"  # begins the name of each code that is only a spelling of the label
_LEAST_WORD: Final = 3  # characters. A shorter text would be found in fields that do not mean it.

Codes = Mapping[str, str]  # all that one value may be called, by where each name was found


class Example(NamedTuple):
    codes: Codes
    request: Request


class Slot(NamedTuple):
    """A field's text around one kind of code."""

    code: str
    around: tuple[str, ...]

    def filled(self, codes: Codes) -> str | None:
        return codes[self.code].join(self.around) if self.code in codes else None


@dataclass(frozen=True)
class Template:
    fields: dict[Path, Any]
    slots: dict[Path, list[Slot]]  # every reading of the field that fits all the examples

    def filled(self, codes: Codes) -> Request | None:
        """None if the readings differ on this value, as a label and its slug may."""
        fields = dict(self.fields)
        for path, slots in self.slots.items():
            own = [slot for slot in slots if not slot.code.startswith(GUESSED)] or slots
            text, *others = {slot.filled(codes) for slot in own} - {None} or {None}
            is_number = type(fields[path]) is int
            if text is None or others or (is_number and not text.isdecimal()):
                return None
            fields[path] = int(text) if is_number else text
        return request_of(fields)

    def moved(self, olds: Sequence[Request], news: Sequence[Request]) -> Template | None:
        """For another listing, whose own requests are `news` where this one's are `olds`."""
        if len(olds) != len(news):
            return None
        fields = self.fields
        swaps: dict[str, str] = {}
        for old, new in zip(map(fields_of, olds), map(fields_of, news), strict=True):
            changed = [path for path in (*old, *new) if old.get(path) != new.get(path)]
            swaps |= {
                old[x]: new[x] for x in changed if _is_word(old.get(x)) and _is_word(new.get(x))
            }
            if all(fields.get(path) == old.get(path) for path in changed):
                kept = {path: value for path, value in fields.items() if path not in changed}
                fields = kept | {path: new[path] for path in changed if path in new}
        own = {p: _swapped(v, swaps) for p, v in fields.items() if v == self.fields.get(p)}
        slots = {
            path: [Slot(code, tuple(_swapped(x, swaps) for x in around)) for code, around in slots]
            for path, slots in self.slots.items()
        }
        moved = Template(fields | own, slots)
        return moved if moved != self and slots.keys() <= fields.keys() else None


def spellings(label: str) -> dict[str, str]:
    slug = re.sub(r"[\W_]+", "-", label.lower()).strip("-")
    forms = label, label.lower(), label.upper(), slug, slug.replace("-", "_")
    return {f"{GUESSED} {index}": form for index, form in enumerate(forms) if form}


def template_of(examples: Sequence[Example]) -> Template | None:
    """A field that differs in some other way may be a clock's. Only a trial can tell."""
    first, *others = requests = [fields_of(example.request) for example in examples]
    if not others or any(other.keys() != first.keys() for other in others):
        return None
    slots = {}
    for path, value in first.items():
        texts = [str(fields[path]) for fields in requests]
        if len(set(texts)) > 1 and type(value) in (str, int):
            slots[path] = [
                slot
                for slot in _readings(texts[0], examples[0].codes)
                if all(
                    slot.filled(x.codes) == text for x, text in zip(examples, texts, strict=True)
                )
            ]
    slots = {path: readings for path, readings in slots.items() if readings}
    return Template(first, slots) if slots else None


def _readings(text: str, codes: Codes) -> Iterator[Slot]:
    """The code wherever it stands, or in only one of those places."""
    for name, code in codes.items():
        parts = text.split(code)
        if len(parts) > 2:
            yield Slot(name, tuple(parts))
        for cut in range(1, len(parts)):
            yield Slot(name, (code.join(parts[:cut]), code.join(parts[cut:])))


def _is_word(value: object) -> bool:
    return isinstance(value, str) and len(value) >= _LEAST_WORD


def _swapped(value: Any, swaps: Mapping[str, str]) -> Any:
    """A listing's name may stand in further fields, as in a query for each filter's counts."""
    if not (swaps and isinstance(value, str)):
        return value
    olds = "|".join(map(re.escape, sorted(swaps, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)(?:{olds})(?!\w)", lambda match: swaps[match[0]], value)
