"""How a crawl went, as numbers and in words."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from linkcrawl.pipelines.wording import counted

PAGE_LIMIT = "page limit"


@dataclass(frozen=True)
class CrawlSummary:
    """The counts cover the whole crawl, with any earlier runs of it; `seconds` is this run's."""

    crawl_id: int
    finished: bool  # False where the page limit, or the site, stopped it
    resumed: bool
    pages: int
    links: int
    requests: int
    error_pages: Mapping[str, int]  # stored pages by status, such as "404"
    failed: Mapping[str, int]  # URLs by reason
    skipped: Mapping[str, int]
    seconds: float
    notes: tuple[str, ...] = ()
    stopped_by: str = ""

    def lines(self) -> list[str]:
        at_limit = self.stopped_by in ("", PAGE_LIMIT)
        verb = "finished" if self.finished else "stopped" + " at its page limit" * at_limit
        lines = [
            f"Crawl {self.crawl_id} {'resumed and ' if self.resumed else ''}{verb} "
            f"after {self.seconds:.1f} s: {counted(self.pages, 'page')}, "
            f"{counted(self.links, 'link')}, {counted(self.requests, 'request')}."
        ]
        tallies = {"Error pages": self.error_pages, "Failed": self.failed, "Skipped": self.skipped}
        for title, reasons in tallies.items():
            if reasons:
                ranked = sorted(reasons.items(), key=lambda pair: (-pair[1], pair[0]))
                lines.append(f"{title}: {', '.join(f'{why} ({n:,})' for why, n in ranked)}.")
        if not at_limit:
            lines.append(f"It stopped because {self.stopped_by}. The same command carries on.")
        elif not self.finished:
            lines.append("To carry on, run the same command with a higher --max-pages, or none.")
        return [*lines, *self.notes]
