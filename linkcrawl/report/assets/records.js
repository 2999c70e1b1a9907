// The matches by record: each row of the reader's table, with its page or why it has none.
//
// Its address has q and status.

const RECORD_COLUMNS =
  "record_id record url status confidence evidence profile candidates decision";
const TOO_LONG_FOR_A_LIST = ["Name", "Image", "Description"];
const RECORD_FILTERS = [
  ["", "All rows"],
  ["without", "Only rows with no page"],
  ["with", "Only rows with a page"],
];

function recordsView(crawl, address) {
  const { records, url: site } = crawl;
  const review = Review.of(crawl);
  const [figures, results] = [html("div"), html("div.card.flush")];
  const status = html("div.status", { role: "status" });
  let shown;

  // A saved row, brought up to date with the decisions made since.
  function decided(saved, holders) {
    const pages = holders.get(saved.record_id) ?? [];
    const page = pages.find(({ url }) => url === saved.url) ?? pages[0];
    if (page) return { ...saved, ...page, candidates: saved.candidates };
    if (!saved.url) return { ...saved, decision: "" };
    const { record, decision } = review.row(review.byUrl.get(saved.url));
    const evidence = record ? `you gave ${saved.url} to ${record}` : `you rejected ${saved.url}`;
    return { ...saved, url: "", status: "none", confidence: 0, evidence, profile: "", decision };
  }

  function readOff(url) {
    const cells = Object.entries(review.byUrl.get(url).extracted);
    const brief = cells.filter(([name]) => !TOO_LONG_FOR_A_LIST.includes(name));
    return brief.slice(0, ITEM_CHIPS).map(([name, text]) => chip("plain", name, text));
  }

  function line(row) {
    const page = row.url || row.candidates.split(" | ").find((url) => review.byUrl.has(url));
    const href = Address.of(crawl, "matches").linkTo({ page });
    const lacking = row.status === "none" && badge("plain", "no page");
    return html(
      "div.record",
      html("span.label", html("strong", row.record), " ", html("small", row.record_id)),
      lacking || review.badge(row),
      html(
        "span.label.page",
        row.url
          ? link(row.url, shortUrl(row.url, site))
          : html("span.muted", linkified(row.evidence, site)),
      ),
      page && html("a.review", { href }, "Review"),
      row.url && html("span.chips", readOff(row.url)),
    );
  }

  function show() {
    review.decisions.load();
    showInputs(view, address);
    const holders = review.holders();
    const rows = records.rows.map((saved) => decided(saved, holders));
    const withPage = rows.filter((row) => row.url);
    const total = rows.length + records.leftOut;
    const chosen = { with: withPage, without: rows.filter((row) => !row.url) }[
      address.get("status")
    ];
    shown = searched(
      chosen ?? rows,
      address.get("q"),
      (r) => `${r.record} ${r.record_id} ${r.url}`,
    );
    const counts = {
      rows: total,
      "with a page": withPage.length,
      "with no page": total - withPage.length,
    };
    refill(figures, tiles(Object.entries(counts).map(([label, count]) => [label, number(count)])));
    refill(status, html("strong", counted(shown.length, "row")));
    refill(results, shown.length ? paged(shown, line) : emptyState("No row fits."));
  }

  const view = html(
    "div",
    figures,
    records.leftOut > 0 &&
      html(
        "p.banner.plain",
        `${counted(records.leftOut, "more row")} that no page names cannot be listed or exported here. `,
        html("code", "linkcrawl map --by record"),
        " writes every row.",
      ),
    html(
      "div.toolbar",
      searchBox(address, "Search your table"),
      menu(address, "status", "Rows", RECORD_FILTERS),
      exportButton("records.csv", () => review.table(RECORD_COLUMNS.split(" "), shown)),
    ),
    status,
    results,
  );
  return Object.assign(view, { show });
}
