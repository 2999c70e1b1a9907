// What changed since the crawl before. Its address has q and kind.

const CHANGE_TONES = { added: "good", removed: "bad", unknown: "plain" };

const kindOfChange = ({ subject, change }) =>
  change === "unknown" ? "not compared" : `${subject} ${change}`;

function changesView({ changes, url: site }, address) {
  const byKind = groupBy(changes.rows, kindOfChange);
  const results = html("div");

  function line(row) {
    const { change, url, name, attribute, old, new: now, note } = row;
    return html(
      "div.change",
      html("span", badge(CHANGE_TONES[change] ?? "warn", kindOfChange(row))),
      html("span.label", link(url, name || shortUrl(url, site))),
      html(
        "span.label",
        attribute && html("span.muted", `${attribute}: `),
        old && html("del", old),
        old && now && " → ",
        now && html("ins", now),
        note && html("small", " ", linkified(note, site)),
      ),
    );
  }

  function show() {
    showInputs(view, address);
    const ofKind = byKind.get(address.get("kind")) ?? changes.rows;
    const rows = searched(ofKind, address.get("q"), (row) => Object.values(row).join(" "));
    refill(results, rows.length ? paged(rows, line) : emptyState("No changes."));
  }

  const kinds = [["", "Every kind"], ...[...byKind.keys()].map((kind) => [kind, kind])];
  const view = html(
    "div",
    tiles([...byKind].map(([kind, rows]) => [kind, number(rows.length)])),
    notesBox(changes.notes, site),
    card(
      `Since crawl ${changes.earlier}, of ${changes.date}`,
      "What a crawl could not load is not compared, and never counts as gone.",
      changes.rows.length > 0 &&
        html(
          "div.toolbar",
          searchBox(address, "Search the changes"),
          menu(address, "kind", "Kind", kinds),
        ),
      results,
    ),
  );
  return Object.assign(view, { show });
}
