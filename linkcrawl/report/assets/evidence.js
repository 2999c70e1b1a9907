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

// `acceptButton` gives the attributes of a button that accepts the candidate at a position.
function explanation(match, site, review, acceptButton) {
  const { url, profile, evidence: reason } = match.row;
  const part = (title, entries, render) =>
    entries.length > 0 && html("section", html("h3", title), entries.map(render));
  const strongest = Math.max(...match.evidence.map((each) => Math.abs(each.weight))) || 1;

  const candidate = ({ record_id: id, record, context, confidence }, position) => {
    const { decisions } = review;
    const verdict =
      decisions.accepted(url) === id ? "accept" : decisions.rejects(url, id) && "reject";
    const about = html("small", context ? `${id} · ${context}` : id);
    return html(
      "button.candidate",
      acceptButton(position),
      html("kbd", `${position + 1}`),
      html("span.label", record, " ", about, verdict && badge(...VERDICTS[verdict])),
      confidence != null && [meter(confidence), html("span.amount", percent(confidence))],
    );
  };
  const clue = ({ kind, text, source, weight }) =>
    html(
      "div.clue",
      html("span.muted", EVIDENCE_KINDS[kind] ?? kind),
      html(
        "span.label",
        text,
        source && html("small", " on ", link(source, shortUrl(source, site))),
      ),
      meter(Math.abs(weight) / strongest, weight < 0 ? "bad" : "plain"),
      html("span.amount", weight.toFixed(2)),
    );
  const step = ({ url, anchor }, position) =>
    html(
      "li",
      position > 0 && html("span.anchor", { title: anchor }, clipped(anchor, 60) || "(no text)"),
      html("span.node", link(url, position ? shortUrl(url, site) : "Start")),
    );
  const extracted = ([name, value]) => chip("plain", name, value);

  return [
    profile && html("p.muted", "Linked from the profile ", link(profile, shortUrl(profile, site))),
    !match.evidence.length && html("p.muted", linkified(reason, site)),
    part("Candidate records", review.candidates(match), candidate),
    html("div.chips", Object.entries(match.extracted).map(extracted)),
    part("Link paths", match.paths, (path) => html("ol.path", path.map(step))),
    part("Evidence, strongest first", match.evidence, clue),
  ];
}
