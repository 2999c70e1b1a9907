// The matches as they stand after the reader's decisions. Both views of a mapping show these.

const STATUSES = {
  ambiguous: ["warn", "ambiguous"],
  matched: ["good", "matched"],
  none: ["plain", "no record"],
};
const VERDICTS = { accept: ["good", "✓ accepted"], reject: ["bad", "✕ rejected"] };

class Review {
  static of(crawl) {
    return (crawl.review ??= new Review(crawl.matches));
  }

  constructor(matches) {
    this.matches = matches;
    this.decisions = new Decisions(matches.key, matches.decisions);
    this.byUrl = new Map(matches.rows.map((match) => [match.row.url, match]));
    this.rejectedNames = new Map(Object.entries(matches.rejectedNames));
  }

  // A record that was rejected before this run is no candidate in it, but can still be accepted.
  candidates({ row, candidates }) {
    const ids = (this.decisions.applied.get(row.url) ?? []).map(([, id]) => id);
    const dropped = ids.filter((id) => id && !candidates.some((each) => each.record_id === id));
    const named = (id) => ({ record_id: id, record: this.rejectedNames.get(id) ?? id });
    return [...candidates, ...dropped.map(named)];
  }

  // The page's row of the output, with the verdict that it rests on in `decision`.
  row(match) {
    const { row } = match;
    const id = this.decisions.accepted(row.url);
    if (id === row.record_id) return { ...row, decision: "accept" };
    if (id !== undefined) {
      const record = this.candidates(match).find((each) => each.record_id === id)?.record ?? id;
      const accepted = { record_id: id, record, status: "matched", confidence: 1, candidates: "" };
      return { ...row, ...accepted, evidence: "you accepted it", decision: "accept" };
    }
    if (row.record_id && this.decisions.rejects(row.url, row.record_id)) {
      const evidence = `you rejected ${row.record_id}: ${row.record}`;
      const rejected = { record_id: "", record: "", status: "none", confidence: 0, evidence };
      return { ...row, ...rejected, decision: "reject" };
    }
    if (this.decisions.rejects(row.url, "")) return { ...row, status: "none", decision: "reject" };
    const hasRejected = row.status === "none" && this.decisions.of(row.url).length > 0;
    return { ...row, decision: hasRejected ? "reject" : "" };
  }

  // The rows of the pages that hold each record, by its id.
  holders() {
    const rows = this.matches.rows.map((match) => this.row(match));
    return groupBy(
      rows.filter((row) => row.record_id),
      (row) => row.record_id,
    );
  }

  // The other pages that would lose the record, if this page were given it.
  rivals(match, recordId) {
    const rows = this.matches.many ? [] : (this.holders().get(recordId) ?? []);
    return rows.map((row) => row.url).filter((url) => url !== match.row.url);
  }

  accept(match, recordId) {
    const verdict = (url, verdict) => [url, this.decisions.after(url, [recordId], verdict)];
    const losses = this.rivals(match, recordId).map((url) => verdict(url, "reject"));
    this.decisions.take([verdict(match.row.url, "accept"), ...losses]);
  }

  // Rejects the match, and any record accepted in its place. A page with no match rejects all.
  reject({ row: { url, record_id: id } }) {
    const ids = id ? [id, this.decisions.accepted(url) ?? id] : [""];
    this.decisions.take([[url, this.decisions.after(url, ids, "reject")]]);
  }

  clear({ row: { url } }) {
    this.decisions.take([[url, []]]);
  }

  badge({ decision, status, confidence }) {
    if (decision) return badge(...VERDICTS[decision]);
    if (status !== "matched") return badge(...STATUSES[status]);
    return badge(confidence < this.matches.sure ? "warn" : "good", percent(confidence));
  }

  // Rows by page or by record, with the columns that were read off each page.
  table(columns, rows) {
    const { fields } = this.matches;
    const cells = (row) => {
      const extracted = (row.record_id && this.byUrl.get(row.url)?.extracted) || {};
      return [...columns.map((name) => row[name]), ...fields.map((name) => extracted[name])];
    };
    const header = fields.map((name) => (columns.includes(name) ? `${name} (site)` : name));
    return [[...columns, ...header], rows.map(cells)];
  }
}
