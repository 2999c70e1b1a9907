"""The names that a page takes over from the way to it: its profile's, and its paths' anchors."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence

from linkcrawl.analysis.graph.site import LinkPath
from linkcrawl.analysis.mapping import weights
from linkcrawl.analysis.mapping.evidence import cards
from linkcrawl.analysis.mapping.evidence.lookup import NameLookup
from linkcrawl.analysis.mapping.evidence.page_evidence import (
    MIN_SALIENCE,
    Mention,
    PageEvidence,
    PathAnchor,
)
from linkcrawl.analysis.mapping.findings import PATHS_SHOWN
from linkcrawl.analysis.mapping.paper.bags import bag_of_anchors
from linkcrawl.analysis.mapping.weights import MENTIONS

STEPS_BACK = 2
# A name that is surely one, or that fits a record well.
_MIN_PLAUSIBILITY = 0.9


def inherit_names(page: PageEvidence, profile: PageEvidence, lookup: NameLookup) -> None:
    """Let what names a profile also name the site that it links on to."""
    names = [m for m in profile.mentions if m.kind in ("page", "anchors", "images")]
    if lookup.domain.personal and _is_for_another(page, profile, lookup):
        del page.profiles[profile.node]
        return
    scale = page.profiles[profile.node] * MENTIONS["paths"] / MENTIONS["page"]
    page.mentions += [Mention("paths", m.text, profile.node, m.weight * scale) for m in names]


def keep_paths(page: PageEvidence, paths: Sequence[LinkPath]) -> None:
    """Keep the bag of anchors, the anchors near the page, and the paths to show."""
    page.bag = bag_of_anchors(anchors for _, anchors in paths)
    page.path_anchors = list(dict.fromkeys(a for path in paths for a in _near_anchors(page, path)))
    page.paths = paths[:PATHS_SHOWN]


def count_anchors(bags: Mapping[int, Mapping[str, int]], profiles: Container[int]) -> Counter[str]:
    """How often each anchor is in all the pages' bags.

    A profile shares every anchor with the site behind it, so it is left out.
    """
    everywhere: Counter[str] = Counter()
    for node, bag in bags.items():
        everywhere.update({} if node in profiles else bag)
    return everywhere


def add_path_anchors(page: PageEvidence, everywhere: Mapping[str, int]) -> None:
    """Weigh each near anchor by its score in the page's bag."""
    best: dict[str, Mention] = {}
    for text, source, nearness in page.path_anchors:
        weight = MENTIONS["paths"] * nearness * page.bag[text] / everywhere[text]
        if weight > (best[text].weight if text in best else weights.NOBODY * weights.STEP_BACK):
            best[text] = Mention("paths", text, source, weight)
    page.mentions += best.values()


def _near_anchors(page: PageEvidence, path: LinkPath) -> Iterator[PathAnchor]:
    nodes, anchors = path
    steps = list(zip(nodes, anchors[:-1], strict=False))[-STEPS_BACK:]
    for back, (source, text) in enumerate(reversed(steps)):
        nearness = max(page.profiles.get(nodes[-2], 0), weights.STEP_BACK)
        if text:
            yield PathAnchor(text, source, nearness * weights.STEP_BACK**back)


def _is_for_another(page: PageEvidence, profile: PageEvidence, lookup: NameLookup) -> bool:
    """Whether the link follows somebody else's name, as in a list of the owner's students."""
    own = (lookup.found(m.text) for m in profile.mentions if m.kind != "paths")
    owner = {found.name.words[-1] for found in own if found}
    for link in page.links:
        position = cards.own_position(link) if link.source == profile.node else None
        lookup.look_up(link.card[:1] if position else ())
        found = lookup.found(link.card[0]) if position else None
        if found and found.name.salience >= MIN_SALIENCE and owner.isdisjoint(found.name.words):
            return found.plausibility >= (MIN_SALIENCE if position == 1 else _MIN_PLAUSIBILITY)
    return False
