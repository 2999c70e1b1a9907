"""How much each piece of evidence counts, in natural log odds.

A match answers three questions, and each has its own sum:

1. Which name is the page about? `MENTIONS`, against `NOBODY` and the page's other names.
2. Which record is that? The rules for a record, against 0 for one that the table lacks.
3. Is it that record's own page? The rules for a page, against the other pages of the record.

How well two spellings of a name agree differs by kind of record, so that is for `domains` to say.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Final, NamedTuple


class Factor(NamedTuple):
    """What one rule adds to the log odds of a match, and why."""

    log_odds: float
    rule: str
    reason: str = ""


class Rule(NamedTuple):
    name: str
    weight: float

    def __call__(self, reason: str = "", strength: float = 1.0) -> Factor:
        return Factor(self.weight * strength, self.name, reason)

    def up_to(self, log_odds: float, reason: str) -> Factor:
        """A factor that the data gives the size of, and the weight only the limit."""
        low, high = sorted((0.0, self.weight))
        return Factor(min(max(log_odds, low), high), self.name, reason)


def total(factors: Iterable[Factor]) -> float:
    return sum(factor.log_odds for factor in factors)


def log_odds(probability: float) -> float:
    bounded = min(max(probability, 1e-12), 1 - 1e-12)
    return math.log(bounded / (1 - bounded))


# 1. Which name is the page about? The kinds add up, being written by different hands.

NOBODY: Final = 1.0
MENTIONS: Final = {
    "keys": 6.0,  # a page's own ISBN leaves no doubt that it is about something
    "anchors": 4.5,  # alone 97% sure: a link is made to say where it leads
    "page": 4.5,  # title and heading, likewise
    "images": 4.0,  # alt text describes the picture, which nearly always shows the subject
    "cards": 3.5,  # a card holds several links, and several names
    "paths": 3.5,  # the page before the last, or the anchors that led to it
    "url": 2.0,  # confirms a name, but alone is only 73% sure
}
# What is left of a mention's weight:
REPEAT: Final = 0.2  # a second one of the same kind is often a copy of the first
FRAGMENT: Final = 0.5  # a link into a part of a page names the part
LATER_NAME: Final = 0.4  # a later name in a card is an adviser, a host or a director
UNKNOWN_FIELD: Final = 0.5  # where any words can be a name, "Tonight" and "PG" look like one
HEADING: Final = 0.7  # the heading over a link may be that of the whole list
OPENING: Final = 0.5  # a page's first line, for want of a title, may be a banner or a motto
STEP_BACK: Final = 0.25  # for each step back along a path: alone, it stays below `NOBODY`
# How far a link passes on a name that stands beside it, or that its own page bears:
SAYS_HOME: Final = 1.0  # "Personal site"
SAYS_NOTHING: Final = 0.8  # a bare URL, an icon, "Profile"
SAYS_OTHER: Final = 0.45  # "(dissertation)": enough only with other evidence
# A text that leads to more pages than this describes none of them: "more", "Faculty".
MAX_SPREAD: Final = 3
# A mention this strong can rule out a record that its fuller spelling does not fit.
STRONG_MENTION: Final = 2.5

# 2. Which record is that?

SAME_NAME: Final = Rule("same name", 12.0)  # the domain gives its size, and that of the next
OTHER_SPELLING: Final = Rule("other spelling", -12.0)
COMMON_NAME: Final = Rule("common name", -3.0)  # alone, it leaves a namesake 75% sure
OTHER_TEXTS: Final = Rule("other texts prefer another record", -12.0)
FULLER_NAME: Final = Rule("fuller name", 1.6)  # the text or the URL has a person's middle name
REST_OF_NAME: Final = Rule("rest of the name", 4.0)  # the text has the words that a link leaves out

OWN_KEY: Final = Rule("own key", 9.0)  # outweighs any name
CITED_KEY: Final = Rule("cited key", 4.5)  # confirms a name, however loose
ONLY_A_WORD: Final = Rule("a word of the name", -1.5)  # beside a key, where no whole name fits
VARIANT: Final = Rule("its item's name and its options", 9.0)  # as sure as the name alone is
OTHER_KEY: Final = Rule("other key", -7.0)

# An agreeing value counts by its rarity, up to these. Text also tells of the past.
VALUE_BESIDE: Final = Rule("context beside the name", 3.4)
VALUE_IN_TEXT: Final = Rule("context in the text", 1.8)
# A disagreeing one costs as much as the site's other pages agree, down to these. Either rules out
# the longest name.
VALUE_MISSING: Final = Rule("context missing", -8.0)
OTHER_VALUE: Final = Rule("other context", -8.0)

SAME_YEAR: Final = Rule("same year", 3.0)
NEAR_YEAR: Final = Rule("near year", 1.4)  # sources differ on a film's year by one, or two
MENTIONED_YEAR: Final = Rule("mentioned year", 2.4)  # half as much if it is not the first
OTHER_YEAR: Final = Rule("other year", -8.0)
YEAR_MISSING: Final = Rule("year missing", -8.0)

OWN_SITE: Final = Rule("tied to this site", 2.0)  # a site has few of a large table's rows
NO_SITE: Final = Rule("tied to no site", -3.0)
UNLIKE_THE_OTHERS: Final = Rule("unlike the site's other records", -6.0)
FEW_LISTED: Final = Rule("few of its list are in the table", -2.0)
OUT_OF_PLACE: Final = Rule("out of place", -10.0)  # a menu entry or a genre that fits by chance
DECISIONS: Final = "decisions"  # the rule of the correction that is fitted to the user's decisions

# 3. Is it that record's own page?

# A page needs one of these four, nearly in full, to be offered at all.
KEYED: Final = Rule("has the key", 3.0)
TITLED: Final = Rule("titled with the name", 3.0)
LINKED_BY_NAME: Final = Rule("linked by the name", 2.0)
CALLED_HOME: Final = Rule("called its home page", 2.0)
MIN_NAMING: Final = 1.5

MANY_LINKS: Final = Rule("many links", 0.4)  # for each doubling
PERSONAL_URL: Final = Rule("a site or a user's folder", 1.0)
USERS_FOLDER: Final = Rule("a user's folder here", 2.5)  # the site's other pages are only profiles
FRONT_OF_FOLDER: Final = Rule("front of a folder", 0.7)
NAME_IN_URL: Final = Rule("name in the URL", 0.5)
URL_IS_NAME: Final = Rule("URL is the name", 0.5)  # and has no other words
IN_MAIN_LIST: Final = Rule("in the main list", 2.0)  # where most of the records' pages are
BEHIND_PROFILE: Final = Rule("behind its profile", 3.0)  # over the profile's own score
ONLY_THE_KEY: Final = Rule("has the key but not the name", -3.0)  # a subsidiary, an accessory
ONLY_MENTIONS: Final = Rule("only mentions the name", -2.0)  # news, a list of papers
TOPIC_LIST: Final = Rule("a tag or a search", -5.0)
AUTHOR_LIST: Final = Rule("an author's posts", -3.0)  # unless a directory presents it as a profile
ONLY_CITED: Final = Rule("only cited", -3.0)  # the subject links to it, beside their own name
OUTSIDE: Final = Rule("on another site", -5.0)  # and no profile calls it the subject's own
ON_A_SERVICE: Final = Rule("on a service", -8.0)  # will do only where the site has no page
SUB_PAGE: Final = Rule("sub-page", -4.0)  # of another page that claims the subject
MISSING: Final = Rule("missing", -4.0)  # gone, or on the site yet not in an archive of it
