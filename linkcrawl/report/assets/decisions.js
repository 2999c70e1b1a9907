// The reader's verdicts on matches: kept in the browser, and saved as the file of --decisions.
//
// A page's verdicts are a list of [record id, "accept" or "reject"]. A rejection with no id covers
// every record. Each page has its own entry in the browser's storage, so that two tabs of one
// report never write over each other's work.

class Decisions {
  // `applied` holds the [URL, record id, verdict] that this result was made with. They are saved
  // again with the new ones, so that the new file can take the place of the old.
  constructor(key, applied) {
    this.prefix = `linkcrawl decisions ${key} `;
    this.applied = groupBy(applied, ([url]) => url);
    this.own = new Map();
    this.steps = []; // For each action in this tab, the verdicts that it replaced, by URL.
    this.load();
  }

  load() {
    withStorage((storage) => {
      for (const key of Object.keys(storage).filter((each) => each.startsWith(this.prefix))) {
        this.own.set(key.slice(this.prefix.length), JSON.parse(storage[key]));
      }
    });
  }

  of(url) {
    return this.own.get(url) ?? this.applied.get(url)?.map(([, ...verdict]) => verdict) ?? [];
  }

  accepted(url) {
    return this.of(url).find(([, verdict]) => verdict === "accept")?.[0];
  }

  rejects(url, recordId) {
    const covers = ([id, verdict]) => verdict === "reject" && (id === recordId || id === "");
    return this.accepted(url) !== recordId && this.of(url).some(covers);
  }

  // The page's verdicts, were it given this one on each of these records.
  after(url, recordIds, verdict) {
    const stands = ([id, earlier]) => earlier === "reject" && id !== "" && !recordIds.includes(id);
    return [...this.of(url).filter(stands), ...[...new Set(recordIds)].map((id) => [id, verdict])];
  }

  // One action, which may decide on several pages: `changes` is a list of [URL, verdicts].
  take(changes) {
    this.steps.push(changes.map(([url]) => [url, this.of(url)]));
    this.store(changes);
  }

  // Takes back the last action, and gives the URL of its page.
  undo() {
    const earlier = this.steps.pop() ?? [];
    this.store(earlier);
    return earlier[0]?.[0];
  }

  store(changes) {
    for (const [url, verdicts] of changes) {
      this.own.set(url, verdicts);
      withStorage((storage) => storage.setItem(this.prefix + url, JSON.stringify(verdicts)));
    }
  }

  rows() {
    const urls = [...new Set([...this.applied.keys(), ...this.own.keys()])].sort();
    return urls.flatMap((url) => this.of(url).map((verdict) => [url, ...verdict]));
  }

  download() {
    this.load();
    downloadCsv("decisions.csv", ["url", "record_id", "decision"], this.rows());
  }
}

function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    // Without storage, as in some private windows, verdicts last as long as the tab.
  }
}
