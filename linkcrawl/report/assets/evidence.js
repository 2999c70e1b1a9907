// Why one page was matched: its candidates, its link paths and the ranked evidence.

const EVIDENCE_KINDS = {
  anchors: "Link text",
  paths: "Link path",
  cards: "Beside the link",
  images: "Image",
  page: "Page title",
  url: "URL",
  keys: "Exact key",
  context: "Context",
  against: "Against",
  decision: "Your decision",
};

function explanation(match, site, decisions, accept) {
  const part = (title, entries, render) =>
    entries.length > 0 && html("section", html("h3", title), entries.map(render));
  const strongest = Math.max(...match.evidence.map((each) => Math.abs(each.weight))) || 1;

  const candidate = ({ record_id: id, record, context, confidence }, position) => {
    const verdict = decisions.on(match.url, id);
    const about = context ? `${id} · ${context}` : id;
    return html(
      "button.candidate",
      { click: () => accept(position), title: "Accept this record" },
      html("kbd", `${position + 1}`),
      html("span.label", record, " ", html("small", about), verdict && verdictBadge(verdict)),
      meter(confidence),
      html("span.amount", percent(confidence)),
    );
  };
  const clue = ({ kind, text, source, weight }) =>
    html(
      "div.clue",
      html("span.muted", EVIDENCE_KINDS[kind] ?? kind),
      html("span.label", text, source && html("small", " on ", link(source, shortUrl(source, site)))),
      meter(Math.abs(weight) / strongest, weight < 0 ? "bad" : "plain"),
      html("span.amount", weight.toFixed(2)),
    );
  const step = ({ url, anchor }, position) =>
    html(
      "li",
      position > 0 && html("span.anchor", { title: anchor }, clipped(anchor, 60) || "(no text)"),
      html("span.node", link(url, position ? shortUrl(url, site) : "Start")),
    );
  const extracted = ([name, value]) => html("span.chip.plain", html("small", name), value);

  return [
    match.profile &&
      html("p.muted", "Linked from the profile ", link(match.profile, shortUrl(match.profile, site))),
    !match.evidence.length && html("p.muted", linkified(match.reason, site)),
    html("div.chips", Object.entries(match.extracted).map(extracted)),
    part("Candidate records", match.candidates, candidate),
    part("Link paths", match.paths, (path) => html("ol.path", path.map(step))),
    part("Evidence, strongest first", match.evidence, clue),
  ];
}

function verdictBadge(verdict) {
  return verdict === "accept" ? badge("good", "✓ accepted") : badge("bad", "✕ rejected");
}
