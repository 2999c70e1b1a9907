"""One pass over a page's elements that gathers its text, its links and where each stands."""

from __future__ import annotations

import re
from typing import Final

from selectolax.lexbor import LexborNode
from xxhash import xxh3_128_intdigest

from linkcrawl.extract.actions import link_acts
from linkcrawl.extract.anchors import (
    HEADINGS,
    UNREAD,
    Attributes,
    anchor_of,
    content_of,
    count_beside,
    squeeze,
    words_of,
)
from linkcrawl.extract.blocks import made
from linkcrawl.extract.captions import COLONS, Captions, group_name, names_a_list
from linkcrawl.extract.cards import MAX_CARD_LINKS, RECORDS, Cards, Holder, OpenLink
from linkcrawl.extract.forms import Forms, is_choice
from linkcrawl.extract.layout import Step, step_under
from linkcrawl.extract.limits import MAX_LINKS, PageRefusedError
from linkcrawl.extract.repeats import Part, Repeats
from linkcrawl.extract.targets import NEVER, ORIGIN, Target, Targets
from linkcrawl.extract.text import LINE, Text
from linkcrawl.extract.titles import Columns, prompt_of
from linkcrawl.pipelines.items import Anchor, Block, Flag, Place

MAX_DEPTH: Final = 150  # Deeper elements are read flat, which bounds the recursion and the paths.
MAX_HEADING: Final = 200
_INLINE: Final = frozenset(
    "a abbr b bdi big cite code em font i img input kbd label mark nobr s small span strong sub sup"
    " time tt u var wbr".split()
)
_LINKING: Final = {"a": "href", "area": "href", "frame": "src", "iframe": "src"}
_CONTROLS: Final = frozenset(("a", "input", "select", "button"))
_SPECIAL: Final = _CONTROLS.union(_LINKING, UNREAD)
_CELLS: Final = frozenset(("td", "th"))
_ENTRIES: Final = RECORDS | _CELLS  # Their text is one entry's, and names no others.
_LEADS_ON: Final = HEADINGS.union(["dt"])  # What follows these belongs to the same card.
_LETTERS: Final = re.compile("[a-z]")
_NAMED_BY_ID: Final = frozenset(("div", "section", "nav", "aside", "form", "table"))


class Walker:
    """Reads one page."""

    def __init__(self, targets: Targets, forms: Forms, repeats: Repeats, flags: int) -> None:
        self._targets = targets
        self._forms = forms
        self._repeats = repeats
        self._flags = flags
        self._cards = Cards()
        self._columns = Columns()
        self._links = 0
        self._prose = 0  # short texts so far that are neither a link's nor a field's label
        self._titles: list[str] = []  # texts marked up as titles
        self._paths: list[str] = []
        self.text = Text()
        self.headings: list[tuple[str, str]] = []  # tag and text
        self.contacts: list[str] = []  # mailto: and tel: targets

    def read(self, root: LexborNode) -> tuple[tuple[Block, ...], list[str]]:
        """The page's blocks of links, and the paths of its elements."""
        self._visit(root, "body", "", 0, Captions("", "", "", False), 0)
        cards = self._cards
        cards.close([(0, 0), (len(cards.entries), len(cards.fields))])
        return cards.seal(0), self._paths

    def _visit(
        self, node: LexborNode, own_tag: str, path: str, depth: int, here: Captions, flags: int
    ) -> None:
        """Read an element's children. This loop is most of a crawl's time, hence its length."""
        text, entries, fields = self.text, self._cards.entries, self._cards.fields
        links_before, prose_before = self._links, self._prose
        marks = [(len(entries), len(fields))]
        holders: list[Holder] = []
        previous = ""
        for child in node.iter(include_text=True):
            if (raw := child.text_content) is not None:
                if raw.isspace():
                    text.gap = text.gap or " "
                elif words := self._read_text(raw):
                    here.after_text(words)
                continue
            tag = child.tag
            if tag is None or tag == "-comment" or tag == "-text":
                continue
            attributes = child.attributes
            child_path, step = step_under(path, tag, attributes.get("class"))
            bare = "id" in attributes and tag in _NAMED_BY_ID and step.name == tag
            if bare and not _is_titled(child):
                child_path, _ = step_under(path, tag, attributes["id"])
            state = flags | Flag.SELECTED if step.selected else flags
            links, prose, first_field = self._links, self._prose, len(fields)
            headings, titles = len(self.headings), len(self._titles)
            inline = tag in _INLINE
            if not inline:
                text.gap = LINE
                if here.spent and not here.fresh and not any(h[0] == child_path for h in holders):
                    here.caption = ""
                if previous not in _LEADS_ON:
                    marks.append((len(entries), first_field))
                if tag in here.linked:
                    here.leave_heading(tag)
            if not (
                tag in _SPECIAL and self._control(child, tag, attributes, child_path, here, state)
            ):
                self._paths.append(child_path)
                first = None if step.icon else child.first_child
                if first is None:
                    pass
                elif first.next is None and (only := first.text_content) is not None:
                    self._read_text(only)
                else:
                    self._descend(child, tag, attributes, step, child_path, depth + 1, here, state)
            held = self._links - links
            if tag in HEADINGS:
                self._note_heading(child, tag, here, held)
            elif held > 1 or (held and (tag in _CONTROLS or not step.titles)):
                here.after_links(held)
            else:  # A title, or its wrapper. A title bar may also hold one "clear" link.
                if len(self.headings) > headings:
                    here.head(self.headings[-1][1])
                if len(fields) > first_field and (not held or self._prose > prose):
                    self._note_title(tag, attributes, step, here, titles, first_field)
            if not inline:
                if held:
                    holders.append((child_path, tag in _CELLS, self._prose > prose))
                text.gap = LINE
                here.line_start = True
                if tag not in _LEADS_ON:
                    marks.append((len(entries), len(fields)))
            previous = tag
        if held := self._links - links_before:
            self._cards.finish(own_tag, marks, holders, held, self._prose > prose_before)
            if held > MAX_CARD_LINKS:
                self._repeats.watch(path)

    def _read_text(self, raw: str) -> str:
        """Take a text node. Returns its words, if they are few enough for a card."""
        if not self._cards.add_field(words := self.text.add(raw)):
            return ""
        self._prose += words[-1] != ":" or " " in words  # "Ann Lee:", but not "Web:"
        return words

    def _descend(
        self,
        node: LexborNode,
        tag: str,
        attributes: Attributes,
        step: Step,
        path: str,
        depth: int,
        outer: Captions,
        flags: int,
    ) -> None:
        here = Captions(outer.section, outer.heading, outer.caption, outer.fresh)
        if depth > MAX_DEPTH:
            self._read_flat(node, path, here)
            return
        name = group_name(attributes) if attributes and not here.fresh else ""
        if name and (tag != "li" or name != squeeze(node.text())):  # An entry may name only itself.
            here.caption, here.fresh = name, True
        if tag in HEADINGS:
            flags |= Flag.IN_HEADING
        elif flags and tag in ("ul", "ol", "div") and not step.selected:
            flags &= ~Flag.SELECTED  # A chosen category's children are not chosen.
        visit = self._reuse if path in self._repeats.misses else self._visit
        visit(node, tag, path, depth, here, flags)

    def _note_heading(self, node: LexborNode, tag: str, here: Captions, links: int) -> None:
        if words := words_of(node)[:MAX_HEADING]:
            self.headings.append((tag, words))
            here.after_heading(tag, words, links > 0)
            if here.caption:
                self._titles.append(words)

    def _note_title(
        self, tag: str, attributes: Attributes, step: Step, here: Captions, titles: int, first: int
    ) -> None:
        """Take a sibling's text as the caption of the links after it, if it may be that."""
        if len(self._titles) > titles:
            words, strong = self._titles[-1 if tag == "div" else titles], True
        else:
            fields = self._cards.fields[first:]
            words = next((f for f in fields if names_a_list(f)), "") if len(fields) < 4 else ""
            strong = step.titles
        if not words or (tag == "label" and self._forms.labels_choice(attributes)):
            return
        if tag == "a" and "skip" in (attributes.get("class") or ""):
            return
        weak = not here.titled and tag not in _ENTRIES and (here.line_start or tag not in _INLINE)
        if strong or weak or words.endswith(COLONS):
            here.after_title(words, strong)
            if strong:
                self._titles.append(words)

    def _reuse(
        self,
        node: LexborNode,
        tag: str,
        path: str,
        depth: int,
        here: Captions,
        flags: int,
    ) -> None:
        """Read an element that held many links on some page, unless it is known already."""
        repeats, targets, entries = self._repeats, self._targets, self._cards.entries
        if not repeats.worth_trying(path):
            self._visit(node, tag, path, depth, here, flags)
            return
        digest = xxh3_128_intdigest((node.html or "").encode("utf-8", "replace"))
        context = (here.section, here.heading, here.caption, here.fresh, flags | self._flags)
        key = (digest, path, context, targets.encoding)
        if part := repeats.find(key, path, targets.bases):
            entries += part.blocks
            self._count_links(part.links)
            self._prose += 1
            targets.malformed += part.malformed
            targets.depend_on(part.dependence)
            self.text.extend(part.text)
            self._paths += part.paths
            self.headings += part.headings
            self.contacts += part.contacts
            return
        outer, targets.dependence = targets.dependence, ORIGIN
        start, links, malformed = len(entries), self._links, targets.malformed
        around, self.text, paths = self.text, Text(), len(self._paths)
        headings, contacts = len(self.headings), len(self.contacts)
        self._visit(node, tag, path, depth, here, flags)
        text, self.text = self.text.stretch(), around
        around.extend(text)
        if self._links - links > MAX_CARD_LINKS and targets.dependence != NEVER:
            part = Part(
                targets.dependence,
                targets.bases[targets.dependence],
                self._cards.seal(start),
                self._links - links,
                targets.malformed - malformed,
                text,
                frozenset(self._paths[paths:]),
                tuple(self.headings[headings:]),
                tuple(self.contacts[contacts:]),
            )
            repeats.keep(key, part)
        targets.depend_on(outer)

    def _control(
        self,
        node: LexborNode,
        tag: str,
        attributes: Attributes,
        path: str,
        here: Captions,
        flags: int,
    ) -> bool:
        """Read a link or form control. False if the element is plain text after all."""
        name = _LINKING.get(tag, "")
        href = attributes.get(name)
        if name in attributes and (target := self._targets.resolve(href or "")):
            content = content_of(node)
            if tag == "area":
                content.alt = squeeze(attributes.get("alt"))
            anchor = anchor_of(content, attributes, count_beside(node))
            start = (len(self._cards.entries), len(self._cards.fields))
            for part in content.parts:
                self._cards.add_field(part)
            if content.parts:
                self.text.add(anchor.text if len(content.parts) == 1 else f" {anchor.text} ")
            rel = squeeze(attributes["rel"]).lower()[:100] if "rel" in attributes else ""
            if "nofollow" in rel:
                flags |= Flag.NOFOLLOW
            if attributes.get("aria-current", "false") != "false":
                flags |= Flag.SELECTED
            # A link with a query, in a table, may filter by its cell's value.
            if "/td" in path and "?" in target[0] and here.caption[-1:] != ":":
                caption = self._columns.name_of(node) or here.caption
                here = Captions(here.section, here.heading, caption, here.fresh)
            self._add(target, anchor, attributes, path, here, rel, flags | content.flags)
            if content.blocks > 1:  # The link is a whole card.
                self._cards.close([start, (start[0] + 1, len(self._cards.fields))], keep=1)
            return True
        if href and href.startswith(("mailto:", "tel:")):
            self.contacts.append(href[:200])
        if tag not in _CONTROLS:
            return True
        links = self._links
        if tag == "select":
            caption = self._select_name(node, attributes, path, here)
            here = Captions(here.section, here.heading, caption, True)
        named = bool(here.caption)
        for option in self._forms.options(node, tag, attributes):
            if option.group and not named:
                here.caption = option.group
            self._add(option.target, option.anchor, attributes, path, here, "", flags)
        return self._links > links or tag == "select" or is_choice(attributes)

    def _select_name(
        self, node: LexborNode, attributes: Attributes, path: str, here: Captions
    ) -> str:
        if name := self._forms.label_of(attributes) or group_name(attributes):
            return name
        prompt, asks = prompt_of(node)
        # A heading over a whole form is fresh at its first select too.
        named = here.fresh and here.caption and not here.caption.rstrip(": ").endswith(" by")
        if prompt and (not named or (asks and here.caption == here.heading)):
            return prompt
        return ("thead" in path and self._columns.name_of(node)) or here.caption

    def _add(
        self,
        target: Target,
        anchor: Anchor,
        attributes: Attributes,
        path: str,
        here: Captions,
        rel: str,
        flags: int,
    ) -> None:
        url, own_flags = target
        flags |= own_flags | self._flags
        if link_acts(url, anchor.text, attributes):
            flags |= Flag.ACTS
        self._count_links(1)
        place = made(Place, (path, here.heading, here.caption, rel, flags, here.section))
        self._cards.entries.append(OpenLink(url, anchor, place))

    def _count_links(self, more: int) -> None:
        self._links += more
        if self._links > MAX_LINKS:
            raise PageRefusedError("too many links")

    def _read_flat(self, node: LexborNode, path: str, here: Captions) -> None:
        node.strip_tags(["script", "style"])
        for link in node.css("a[href]"):
            self._control(link, "a", link.attributes, f"{path}/a", here, 0)
        self.text.add(node.text(separator=" "))


def _is_titled(node: LexborNode) -> bool:
    """Whether an element's id only spells the page's own heading, and so is no template's."""
    first = next(node.iter(), None)
    if first is not None and first.tag == "span":  # the target of an older link
        first = first.next
    if first is None or first.tag != "h1":
        return False
    return _LETTERS.findall((node.id or "").lower()) == _LETTERS.findall(first.text().lower())
