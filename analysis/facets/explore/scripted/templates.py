"""Learn where a request names a filter's value, from the requests that two presses sent."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from linkcrawl.analysis.facets.read.scripted.fields import Path, Request, fields_of, request_of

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


GUESSED = "label"  # begins the name of each code that is only a spelling of the label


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
