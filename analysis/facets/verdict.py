"""What a user is told beside the rows: whether they are complete and, if not, what to do."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final

from linkcrawl.analysis.facets.explore.checks import SCRIPT_TURNS
from linkcrawl.analysis.facets.explore.crawl import Exploration
from linkcrawl.analysis.facets.explore.ledger import Listing
from linkcrawl.analysis.facets.explore.observation import DRIFT, State
from linkcrawl.analysis.facets.explore.probing import BY_SCRIPT
from linkcrawl.analysis.facets.explore.walls import BLOCKED
from linkcrawl.analysis.facets.infer.coverage import Status
from linkcrawl.analysis.facets.label.values import Value
from linkcrawl.analysis.facets.plan import NO_BROWSER
from linkcrawl.analysis.facets.table import Table
from linkcrawl.analysis.facets.views import NOT_STORED
from linkcrawl.pipelines.store import Crawl
from linkcrawl.pipelines.wording import counted

_ITEM_OPTIONS: Final = "--items REGEX, --item-text TEXT or --item-css SELECTOR"
_INSTALL: Final = (
    "Install one, in linkcrawl's source folder: "
    "pip install '.[browser]' && playwright install --with-deps chromium"
)
_AGAIN: Final = "Run the same command again to carry on."
_NAMED: Final = 3  # examples in one sentence
_UNLISTED_SHARE: Final = 0.25  # Sold-out items are in no listing. More than this suggests a miss.


@dataclass
class Findings:
    """All that the verdict rests on."""

    crawl: Crawl
    exploration: Exploration
    values: Sequence[Value]
    table: Table

    def valued(self) -> set[Listing]:
        """The listings that stand for some value."""
        return {each.listing for value in self.values for each in value.memberships}


def problems_of(findings: Findings) -> list[str]:
    """Everything that is known or suspected to be missing or wrong, the gravest first.

    An unfinished crawl explains whatever else is missing.
    """
    checks = (_unseen, _no_items, _short_values, _short_listings, _suspicions)
    others = (problem for check in checks for problem in check(findings))
    return list(_stopped(findings)) or list(others) or list(_no_filters(findings))


def notes_of(findings: Findings, problems: Sequence[str]) -> list[str]:
    """The closing summary. Its first line says whether the result is complete."""
    if problems:
        verdict = [f"Incomplete: {problems[0]}", *(f"Also, {each}" for each in problems[1:])]
        if any(not value.coverage.status.is_whole for value in findings.values):
            verdict.append("`linkcrawl export coverage` lists each value with its reason.")
    else:
        verdict = [f"Complete: {_checked(findings.values)}"]
    return [*verdict, *_remarks(findings)]


def _checked(values: Sequence[Value]) -> str:
    verified = sum(value.coverage.status is Status.COMPLETE for value in values)
    said = f"every filter value ({len(values):,}) was read to its end"
    if verified == len(values):
        return f"{said}, and each agrees with the site's own count."
    if verified:
        return (
            f"{said}. The site's own count confirms {verified:,}, and it shows none for the rest."
        )
    return f"{said}. The site shows no counts to check them against."


def _stopped(findings: Findings) -> Iterator[str]:
    crawl = findings.crawl
    if crawl.finished:
        return
    if crawl.note.startswith(BLOCKED):
        yield f"{crawl.note}. Wait, or give --cookie or a longer --delay. {_AGAIN}"
    elif crawl.kind == "import":
        yield "the archive is cut off or damaged, so pages may be missing."
    else:
        yield f"the crawl is unfinished. {_AGAIN} Raise --max-pages, if it had one."


def _unseen(findings: Findings) -> Iterator[str]:
    if findings.exploration.unseen is None:
        return
    url, reason = findings.exploration.unseen
    needs = f"a script seems to draw or drive {url}"
    if reason == NO_BROWSER:
        yield f"{needs}, and there is no browser to run it. {_INSTALL}"
    elif reason in ("", NOT_STORED):
        yield f"{needs}, and no browser has pressed its controls. Crawl it with --render auto."
    else:
        yield f"{needs}, and the browser could not show it ({reason})."


def _no_items(findings: Findings) -> Iterator[str]:
    starts, rule = findings.exploration.starts, findings.exploration.profile.rule
    if findings.table.names:
        return
    if not any(page.loaded for page in starts):
        reason = next((page.reason for page in starts), "")
        yield f"the start page did not load ({reason}). `linkcrawl stats` says more."
    elif rule.given:
        given = rule.pattern or rule.text or rule.css
        yield f"no listing links to a page that matches {given!r}. Check it, or leave it out."
    elif findings.exploration.unseen is None:
        yield (
            "no item pages were recognised. Start from a page that lists items, "
            f"or give {_ITEM_OPTIONS}."
        )


def _short_values(findings: Findings) -> Iterator[str]:
    by_cause: dict[tuple[Status, str], list[Value]] = defaultdict(list)
    for value in findings.values:
        _, _, status, reason = value.coverage
        if not status.is_whole:
            by_cause[status, _advice(status, reason)].append(value)
    for (status, advice), values in by_cause.items():
        first = values[0]
        filters = list(dict.fromkeys(value.attribute for value in values))
        what = "read only in part" if status is Status.PARTIAL else "not read"
        example = f'"{first.label}": ' if first.label else ""
        amount = counted(len(values), "value") if first.label else "the values"
        named = _listed(filters, len(filters) if first.coverage.reason == BY_SCRIPT else _NAMED)
        why = f"{example}{first.coverage.reason}"
        yield f"{amount} of {named} {_were(values)} {what} ({why}). {advice}"


def _advice(status: Status, reason: str) -> str:
    if BY_SCRIPT in reason or SCRIPT_TURNS in reason:
        return "If it has URLs, add them to a --profile."
    if status is Status.BARRED and "robots" in reason:
        return "On a site of your own, crawl with --ignore-robots."
    if status is Status.BARRED or NOT_STORED in reason:
        return "Crawl again, with options that let these pages be fetched."
    return "Crawl again with --fresh, or see how the listing is read with `linkcrawl inspect URL`."


def _short_listings(findings: Findings) -> Iterator[str]:
    """A listing that stands for no value may still be where the filters were found."""
    valued = findings.valued()
    ledger = findings.exploration.ledger
    catalogue = len(ledger.listed())
    for listing in ledger.distinct():
        seen = listing.observation
        is_source = listing.is_start or listing in ledger.offered
        short = seen.state is not State.COMPLETE
        if not (is_source and short) or listing in valued or listing.same_as is not None:
            continue
        if not seen.total or seen.total > catalogue or not seen.items:
            advice = _advice(Status.PARTIAL, seen.reason)
            yield f"{listing.url} was read only in part ({seen.reason}). {advice}"
            return


def _suspicions(findings: Findings) -> Iterator[str]:
    ledger, table = findings.exploration.ledger, findings.table
    behind = {
        value.attribute
        for value in findings.values
        if value.memberships
        and all(each.routes[0].group in ledger.behind_items for each in value.memberships)
    }
    if behind:
        yield (
            f"only the items' own pages link to some values of {_listed(sorted(behind))}, "
            "so others are missing. Crawl without --skip-item-pages."
        )
    if len(ledger.unlisted) > _UNLISTED_SHARE * len(table.names):
        yield (
            f"the {_unlisted(findings)}, so a category may have been missed. "
            "Give its URL as a further start URL."
        )
    if table.unread:
        yield (
            f"{counted(len(table.unread), 'item page')} did not load, such as {table.unread[0]}. "
            "Those items have only what the listings say."
        )


def _no_filters(findings: Findings) -> Iterator[str]:
    if not findings.values:
        yield (
            "the items' listing links to no filters, categories or tags that narrow it. "
            "If a script builds them, crawl with --render browser. "
            "`linkcrawl inspect URL` shows how a page is read."
        )


def _remarks(findings: Findings) -> Iterator[str]:
    table, ledger = findings.table, findings.exploration.ledger
    if table.names and not findings.exploration.profile.rule.given:
        yield (
            f"Items are taken to be pages like {next(iter(table.names))}. "
            f"If that is wrong, give {_ITEM_OPTIONS}."
        )
    if table.hidden_share is not None:
        read = " that were read" if table.unread else ""
        yield (
            f"{table.hidden_share:.0%} of the filter values are hidden: "
            f"the items' own pages{read} do not show them."
            if table.hidden_share
            else f"No filter value is hidden: the items' own pages{read} show them all."
        )
    if left_out := _left_out(findings):
        yield (
            f"Not taken as values, since they are no categories: {_listed(left_out)}. "
            "A --profile can add them."
        )
    if 0 < len(ledger.unlisted) <= _UNLISTED_SHARE * len(table.names):
        yield f"The {_unlisted(findings)}."
    if not ledger.steady:
        yield "The stock changed during the crawl, so an item that came or went may lack values."


def _unlisted(findings: Findings) -> str:
    ledger = findings.exploration.ledger
    source = "product feed" if ledger.fed.keys() >= set(ledger.unlisted) else "sitemap"
    return f"{source} has {counted(len(ledger.unlisted), 'item')} that no listing shows"


def _left_out(findings: Findings) -> list[str]:
    """The labels of links that lead to a part of the items, and gave no value."""
    valued = findings.valued()
    taken = {value.items for value in findings.values}
    most = (1 - DRIFT) * len(findings.table.names)
    labels = (
        listing.routes[-1].control.label
        for listing in findings.exploration.ledger.distinct()
        if listing.has_results and listing.routes and not (listing.is_start or listing.is_item)
        if listing not in valued and listing.items not in taken and len(listing.items) < most
        if listing.same_as is None and any(route.group.role.is_menu for route in listing.routes)
    )
    return [f'"{label}"' for label in dict.fromkeys(labels) if label]


def _listed(names: Sequence[str], most: int = _NAMED) -> str:
    shown = [*names[:most], *([f"{len(names) - most} more"] if len(names) > most else [])]
    return " and ".join(filter(None, (", ".join(shown[:-1]), shown[-1])))


def _were(values: Sequence[Value]) -> str:
    return "was" if len(values) == 1 and values[0].label else "were"
