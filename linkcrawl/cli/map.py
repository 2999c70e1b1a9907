"""`linkcrawl map`: which page belongs to which row of the user's table."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import linkcrawl
from linkcrawl.cli.crawl_first import crawl_first, planned_crawl
from linkcrawl.cli.crawl_options import CrawlFlags, crawl_options
from linkcrawl.cli.display import progress_display, say, suggest
from linkcrawl.cli.map_options import map_options
from linkcrawl.cli.options import TABLE_FILE, crawl_option, dask_option, output_option, store_option
from linkcrawl.cli.record_options import record_options
from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.wording import counted

if TYPE_CHECKING:
    from linkcrawl.analysis.mapping.records.write_back import WriteBack

_CHANGES_SHOWN = 20
_NOTHING_MATCHED = (
    "No link or page names any record. Check that --column holds the names as the site writes "
    "them. If the pages lie deeper, raise --depth; if a script builds the lists, try --render."
)


@click.command("map", short_help="Find the page of each row of your table.")
@click.argument("urls", metavar="[URL]...", nargs=-1)
@record_options
@output_option
@click.option(
    "--by",
    type=click.Choice(["page", "record"]),
    help="A row for each page, or for each row of your table. "
    "Default: page, or record with --with-attributes.",
)
@click.option(
    "--with-attributes",
    is_flag=True,
    help="For a shop: match its items, and add their price, stock and attributes.",
)
@click.option(
    "--extract",
    metavar="FIELDS",
    multiple=True,
    help="Read more columns off each matched page: any of email,phone,zip, or NAME=REGEX. "
    "Repeatable.",
)
@click.option("--joined", type=TABLE_FILE, help="Write your table with a url column added.")
@click.option("--write-back", is_flag=True, help="Add and fill that column in your SQL table.")
@click.option("--dry-run", is_flag=True, help="With --write-back: only say what would change.")
@click.option("--overwrite", is_flag=True, help="Let those two replace cells that are filled.")
@map_options
@store_option
@crawl_option
@dask_option
@crawl_options("site")
def command(
    urls: tuple[str, ...],
    records: linkcrawl.RecordSource,
    options: linkcrawl.MapOptions,
    extract: tuple[str, ...],
    by: str | None,
    with_attributes: bool,
    store: str,
    crawl: int | None,
    dask: str | None,
    crawl_flags: CrawlFlags,
    **output_flags: Any,
) -> None:
    """Find the page of each record, say how sure that is and why, and abstain when unsure.

    Given a URL, it crawls first. Without one, it reads the latest site crawl or import in the
    store or, if it has neither, the latest facets crawl.
    The status of each page is matched, ambiguous or none.

    \b
    Examples:
      linkcrawl map https://cs.example.edu/ --records people.csv --column name -o pages.csv
      linkcrawl map https://shop.example/ --records prices.csv --with-attributes --joined all.csv
      linkcrawl map --records people.xlsx --extract email,phone --joined with-pages.xlsx
      linkcrawl map --records sqlite:///staff.db --table people --write-back --dry-run
    """
    from linkcrawl.analysis.mapping.extraction import parse_fields
    from linkcrawl.analysis.mapping.records import load_records
    from linkcrawl.analysis.mapping.scoring.site_ties import check_site_ties

    outputs = _Outputs(by=by or ("record" if with_attributes else "page"), **output_flags)
    outputs.check(records)
    if crawl_flags.start_urls:
        records, labels = crawl_flags.start_urls.tie(records)
        options = replace(options, site_labels=labels)
    crawl_flags = crawl_flags.for_facets() if with_attributes else crawl_flags
    if crawl_plan := planned_crawl(urls, crawl_flags, crawl, shared=["--start-urls"]):
        parse_fields(extract)  # Mistakes in these should not cost a crawl.
        check_site_ties(load_records(records), crawl_plan.start_urls, options)
        crawl = crawl_first(crawl_plan, store)
    with progress_display() as progress, linkcrawl.Store(store, progress=progress) as opened:
        matches = opened.map(
            records,
            options,
            crawl=crawl,
            extract=extract,
            dask=dask,
            with_attributes=with_attributes,
        )
    done = list(outputs.write(matches))
    found, size = matches.coverage()
    say(f"In crawl {matches.crawl}, considered {matches}.")
    say(f"{found:,} of {counted(size, 'record')} got a page.", *matches.notes, *done)
    if any(row.status != "none" for row in matches.rows):
        suggest(store, (f"report --crawl {matches.crawl} -o report.html", "review the matches"))
    else:
        say(_NOTHING_MATCHED)
        suggest(store, (f"stats --crawl {matches.crawl}", "see what was fetched and skipped"))


@dataclass(frozen=True)
class _Outputs:
    by: str
    output: Path | None
    joined: Path | None
    write_back: bool
    dry_run: bool
    overwrite: bool

    def check(self, records: linkcrawl.RecordSource) -> None:
        from linkcrawl.analysis.mapping.records.write_back import check_write_back

        if self.dry_run and not self.write_back:
            raise InputError("--dry-run is for --write-back.")
        if self.overwrite and not (self.write_back or self.joined):
            raise InputError("--overwrite is for --write-back and --joined.")
        if self.write_back:
            check_write_back(records)
        parameters = click.get_current_context().params
        names = "destinations", "decisions", "start_urls"
        inputs = {f"--{name.replace('_', '-')}": parameters[name] for name in names}
        taken = {"--records": records.location, **inputs}
        for flag, path in ("--joined", self.joined), ("-o", self.output):
            for other_flag, other in taken.items():
                if path and other and path.resolve() == Path(other).resolve():
                    raise InputError(f"{flag} would replace {path}, the file of {other_flag}.")
            taken[flag] = path

    def write(self, matches: linkcrawl.Matches) -> Iterator[str]:
        """Write each output, and give a sentence on it."""
        if self.output or not (self.joined or self.write_back):
            matches.write(self.output, by=self.by)
        if self.joined:
            matches.write_joined(self.joined, overwrite=self.overwrite)
        yield from (f"Wrote {path}." for path in (self.output, self.joined) if path)
        if self.write_back:
            done = matches.write_back(overwrite=self.overwrite, dry_run=self.dry_run)
            yield from _write_back_lines(done, self.dry_run)


def _write_back_lines(done: WriteBack, dry_run: bool) -> Iterator[str]:
    add, fill = ("Would add", "Would fill") if dry_run else ("Added", "Filled")
    for column in done.added_columns:
        yield f"{add} the column {column} to {done.table}."
    emptied = sum(not change.new for change in done.written)
    yield f"{fill} {counted(len(done.written) - emptied, 'cell')} of {done.table}."
    if emptied:
        remove = "Would remove" if dry_run else "Removed"
        yield f"{remove} {counted(emptied, 'URL')} that you rejected."
    for record_id, column, old, new in done.written[:_CHANGES_SHOWN] if dry_run else ():
        yield f"  {record_id}: {column} = {new or 'NULL'}" + (f" (now {old})" if old else "")
    if dry_run and len(done.written) > _CHANGES_SHOWN:
        yield "  ... --joined FILE shows them all."
    if done.kept:
        example = done.kept[0]
        yield (
            f"Kept {counted(len(done.kept), 'filled cell')} where another value was found, as in "
            f"{example.column} of {example.record_id}. --overwrite replaces them."
        )
