"""Notice a site that starts to answer with a browser check or a login page, and stop asking."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Final, TypeVar

from linkcrawl.analysis.facets.plan import Action, Detail, Open, Plan, Views, ask, through
from linkcrawl.analysis.facets.profile.site import SiteProfile
from linkcrawl.analysis.facets.queries import query_of
from linkcrawl.analysis.facets.read.view import Fetch, PageView

Result = TypeVar("Result")

BLOCKED: Final = "the site stopped showing its pages"
_FIRST_PATIENCE: Final = 3  # suspect replies. It doubles with each false alarm.
_FIRST_CHECK: Final = 100  # numbers these attempts apart from those of a repair


@dataclass
class Wall:
    """What the site showed in place of a page that had listed items."""

    url: str
    says: str
    keys: list[str]  # of the replies that must be fetched again

    @property
    def note(self) -> str:
        return f'{BLOCKED}: {self.url} listed items, and then gave "{self.says}"'


class Watch:
    """After a few pages without the items that they should have, ask for a good page again.

    If that has lost its items too, the site has closed, in whatever words or language.
    """

    def __init__(self, profile: SiteProfile) -> None:
        self.wall: Wall | None = None
        self._profile = profile
        self._good: Open | None = None
        self._suspects: list[Action] = []
        self._patience = _FIRST_PATIENCE
        self._checks = 0

    def over(self, plan: Plan[Result]) -> Plan[Result]:
        """Run a plan. Once there is a wall, all that it asks for fails with no request."""
        result = yield from through(plan, self._answer)
        if self._suspects and self.wall is None:
            yield from self._check()
        return result

    def _answer(self, batch: list[Action]) -> Plan[Views]:
        if self.wall is not None:
            return {action: PageView(action.url, Fetch.FAILED, BLOCKED) for action in batch}
        views = dict((yield batch))
        suspects = [action for action in batch if self._is_suspect(action, views[action])]
        good = [action for action in batch if action.lists and self._lists_items(views[action])]
        self._good = self._good or self._any_listing(batch, views)
        if good and not suspects:
            self._suspects.clear()
        self._suspects += suspects
        if len(self._suspects) >= self._patience:
            yield from self._check()
        if self.wall is not None:
            views |= {action: PageView(action.url, Fetch.FAILED, BLOCKED) for action in suspects}
        return views

    def _check(self) -> Plan[None]:
        suspects, self._suspects = self._suspects, []
        if self._good is None:
            return
        self._checks += 1
        self._patience *= 2
        action = replace(self._good, again=_FIRST_CHECK + self._checks)
        page = yield from ask(action)
        if page.fetch not in (Fetch.ABSENT, Fetch.BARRED) and not self._lists_items(page):
            says = page.reason or page.heading or page.title or "an empty page"
            keys = [each.key for each in dict.fromkeys((*suspects, action))]
            self.wall = Wall(action.url, says, keys)

    def _is_suspect(self, action: Action, page: PageView) -> bool:
        if action.detail in (Detail.DATA, Detail.TEXT):
            return False
        if not page.loaded:
            return page.fetch is Fetch.FAILED
        if action.lists:
            return not (page.says_empty or self._lists_items(page))
        if query_of(page.url).segments[-1] != query_of(action.url).segments[-1]:
            return True  # It was sent elsewhere, perhaps to a login page.
        examples = self._profile.items.pages.examples
        return page.is_blank and bool(examples) and not any(each.is_blank for each in examples)

    def _any_listing(self, batch: list[Action], views: Views) -> Open | None:
        return next((Open(views[a].url) for a in batch if self._lists_items(views[a])), None)

    def _lists_items(self, page: PageView) -> bool:
        items, places = self._profile.items, self._profile.places
        return any(
            not (cards.promoted or places.is_beside(cards.place))
            and (
                cards.priced or items.fits(url := cards.cards[0].url) or items.find(url) is not None
            )
            for cards in sorted(page.lists, key=lambda cards: -cards.score)  # likeliest first
        )
