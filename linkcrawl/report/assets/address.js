// The reader's place, kept in the URL as #CRAWL/VIEW?QUERY for Back, reload and shared links.

// Browsers refuse more than about 20 changes of the URL a second, and a held key makes more.
const MS_BETWEEN_WRITES = 60;

class Address {
  static byPath = new Map();
  static lastWrite = -Infinity;
  static waitingWrite;

  static of(crawl, view) {
    const path = `${crawl.id}/${view}`;
    if (!Address.byPath.has(path)) Address.byPath.set(path, new Address(path));
    return Address.byPath.get(path);
  }

  static inLocation() {
    const [, path, query] = location.hash.match(/^#?([^?]*)\??(.*)/);
    return { path, query };
  }

  constructor(path) {
    this.path = path;
    this.query = new URLSearchParams();
  }

  get href() {
    return this.query.size ? `#${this.path}?${this.query}` : `#${this.path}`;
  }

  // A link to this view with nothing set but `query`.
  linkTo(query) {
    return `#${this.path}?${new URLSearchParams(query)}`;
  }

  get(name) {
    return this.query.get(name) ?? "";
  }

  // Changes whenever anything does but the named parameter.
  without(name) {
    return JSON.stringify([...this.query].filter(([each]) => each !== name));
  }

  read(query) {
    clearTimeout(Address.waitingWrite);
    this.query = new URLSearchParams(query);
  }

  // A step that Back takes back. A change is a text, a list of texts, or "" for none.
  go(changes) {
    this.write();
    this.apply(changes);
    history.pushState(null, "", this.href);
    this.onChange();
  }

  // A change too small for a step of its own, such as one more letter in a search.
  amend(changes) {
    this.apply(changes);
    clearTimeout(Address.waitingWrite);
    const wait = Address.lastWrite + MS_BETWEEN_WRITES - performance.now();
    if (wait > 0) Address.waitingWrite = setTimeout(() => this.write(), wait);
    else this.write();
    this.onChange();
  }

  apply(changes) {
    for (const [name, texts] of Object.entries(changes)) {
      this.query.delete(name);
      for (const text of [texts].flat()) if (text !== "") this.query.append(name, text);
    }
  }

  write() {
    clearTimeout(Address.waitingWrite);
    Address.lastWrite = performance.now();
    history.replaceState(null, "", this.href);
  }
}
