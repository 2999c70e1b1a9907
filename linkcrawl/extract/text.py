"""A page's visible text, a line for each block element, with its spaces squeezed as it is read."""

from __future__ import annotations

from typing import Final

LINE: Final = "\n"

Stretch = tuple[str, str]  # words, led by their gap, and the gap after them


class Text:
    def __init__(self) -> None:
        self._pieces: list[str] = []
        self.gap = ""  # what parts the next words from the last: nothing, a space or `LINE`

    def add(self, raw: str) -> str:
        """Take in a text, and give its words."""
        words = " ".join(raw.split())
        if not self.gap and raw[:1].isspace():
            self.gap = " "
        if words:
            self._pieces.append(self.gap)
            self._pieces.append(words)
            self.gap = " " if raw[-1].isspace() else ""
        return words

    def stretch(self) -> Stretch:
        return "".join(self._pieces), self.gap

    def extend(self, stretch: Stretch) -> None:
        """Take in what another `Text` has read."""
        words, after = stretch
        leading = words[:1] if words[:1].isspace() else ""
        gap = leading if words else after
        if gap == LINE or not self.gap:
            self.gap = gap
        if words:
            self._pieces.append(self.gap)
            self._pieces.append(words[len(leading) :])
            self.gap = after

    def lines(self) -> str:
        return "".join(self._pieces).lstrip()
