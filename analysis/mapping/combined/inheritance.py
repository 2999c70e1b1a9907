"""The names that a page takes over from the way to it: its profile's, and its paths' anchors."""

from __future__ import annotations

from collections.abc import Sequence

from linkcrawl.analysis.mapping.combined import cards, weights
from linkcrawl.analysis.mapping.combined.dossiers import MIN_PURITY, Dossier
from linkcrawl.analysis.mapping.combined.recognition import Recogniser
from linkcrawl.analysis.mapping.combined.weights import WEIGHTS
from linkcrawl.analysis.mapping.findings import Evidence

# A name that is surely one, or that fits a record well.
_MIN_CLARITY = 0.9


def inherit(dossier: Dossier, profile: Dossier, recogniser: Recogniser) -> None:
    """Let what names a profile also name the site that it links on to."""
    names = [m for m in profile.mentions if m.kind in ("page", "anchors", "images")]
    if recogniser.comparer.kind == "person" and _is_for_another(dossier, profile, recogniser):
        del dossier.profiles[profile.node]
        return
    scale = dossier.profiles[profile.node] * WEIGHTS["paths"] / WEIGHTS["page"]
    dossier.mentions += [Evidence("paths", m.text, profile.node, m.weight * scale) for m in names]


def add_path_anchors(dossier: Dossier, ranked_bag: Sequence[tuple[str, float]]) -> None:
    """Add the anchors before each path's last, by their score in the bag and their nearness."""
    scores = dict(ranked_bag)
    best: dict[str, Evidence] = {}
    for nodes, anchors in dossier.paths:
        if len(anchors) < 2:
            continue
        nearness = max(dossier.profiles.get(nodes[-2], 0), weights.STEP_BACK)
        for source, text in reversed(list(zip(nodes, anchors[:-1], strict=False))[-2:]):
            weight = WEIGHTS["paths"] * nearness * scores.get(text, 0)
            if weight > (best[text].weight if text in best else weights.NOBODY * weights.STEP_BACK):
                best[text] = Evidence("paths", text, source, weight)
            nearness *= weights.STEP_BACK
    dossier.mentions += best.values()


def _is_for_another(dossier: Dossier, profile: Dossier, recogniser: Recogniser) -> bool:
    """Whether the link follows somebody else's name, as in a list of the owner's students."""
    owner = {
        sighting.name.words[-1]
        for mention in profile.mentions
        if (sighting := recogniser.sighting(mention.text))
    }
    for link in dossier.links:
        position = cards.own_position(link) if link.source == profile.node else None
        sighting = recogniser.sighting(link.card[0]) if position else None
        if (
            sighting
            and sighting.name.purity >= MIN_PURITY
            and owner.isdisjoint(sighting.name.words)
        ):
            return sighting.clarity >= (MIN_PURITY if position == 1 else _MIN_CLARITY)
    return False
