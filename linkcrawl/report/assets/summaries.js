// The views that only show figures: accuracy, and the crawl itself.

function accuracyView({ accuracy, url: site }) {
  const curve = ({ title, note, axis, points }) => {
    const series = ["Precision", "Recall"].map((name, i) => ({
      name,
      points: points.map((point) => [point[0], point[i + 1]]),
    }));
    return card(title, note, lineChart({ series, xLabel: axis, yMost: 1, yFormat: percent }));
  };
  const figure = ([label, share]) => [label, `${(share * 100).toFixed(1)}%`];
  return html(
    "div",
    tiles(accuracy.figures.map(figure)),
    html("div.columns", accuracy.curves.map(curve)),
    notesBox(accuracy.notes, site),
  );
}

function crawlView({ stats, types, depths, missing, url: site }) {
  const breakdown = (title, note, counts, none) =>
    card(title, note, counts.length ? bars(counts) : emptyState(none));
  const labelled = (prefix, counts) => Object.entries(counts).map(([key, n]) => [prefix + key, n]);
  const most = Math.max(...missing.map(({ count }) => count));
  const cause = ({ cause, count, urls }) =>
    disclosure("details.fold", barRow(cause, count / most, number(count)), () => [
      paged(urls, (url) => html("div.url", link(url, shortUrl(url, site)))),
      count > urls.length &&
        html(
          "p.note",
          `These are the first ${number(urls.length)}. The store's pages view has all.`,
        ),
    ]);
  const unfinished = stats.state !== "finished" && `This crawl is ${stats.state}, not finished.`;
  return html(
    "div",
    notesBox([unfinished, stats.note, stats.warning].filter(Boolean), site),
    tiles([
      ["pages", number(stats.pages)],
      ["links", number(stats.links)],
      stats.kind !== "import" && ["requests sent", number(stats.requests)],
      ["redirects", number(stats.redirects)],
    ]),
    html(
      "div.columns",
      breakdown("Pages by type", null, types, "No pages."),
      breakdown("Responses by status", null, labelled("HTTP ", stats.statuses), "No responses."),
      breakdown("Pages by depth", "The fewest links from the start page.", depths, "No pages."),
    ),
    card(
      "Not fetched, and why",
      missing.length > 0 && "Open a cause for its URLs.",
      missing.length ? paged(missing, cause) : emptyState("Every URL was fetched."),
    ),
  );
}
