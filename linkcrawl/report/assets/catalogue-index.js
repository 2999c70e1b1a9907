// Searching, filtering and sorting the catalogue. Items, values and facts are known by their
// numbers in the columns that linkcrawl/report/catalogue.py writes.

class CatalogueIndex {
  constructor(catalogue) {
    Object.assign(this, catalogue);
    this.isUnread = new Set(this.unread);
    this.orders = new Map();
    const byAttribute = this.attributes.map((name) => (this.facets.includes(name) ? [] : null));
    this.attributeOfValue.forEach((attribute, value) => byAttribute[attribute]?.push(value));
    this.facetValues = new Map(
      this.facets.map((name) => [name, byAttribute[this.attributes.indexOf(name)]]),
    );
  }

  attributeOf(value) {
    return this.attributes[this.attributeOfValue[value]];
  }

  factsOf(item) {
    const facts = [];
    for (let fact = this.starts[item]; fact < this.starts[item + 1]; fact++) {
      const value = this.valueOfFact[fact];
      const [source, confidence, evidence] = this.proofs[this.proofOfFact[fact]];
      const attribute = this.attributeOf(value);
      facts.push({ attribute, text: this.texts[value], source, confidence, evidence });
    }
    return facts;
  }

  // `chosen` maps attributes to their chosen texts. Values of one attribute widen the result, and
  // attributes narrow it. A value's count is what choosing it would add, so an item that misses
  // only its attribute counts for it too.
  select({ chosen, search, least, most, sort }) {
    const { starts, valueOfFact, attributeOfValue } = this;
    const groups = [...chosen.keys()].map((name) => this.attributes.indexOf(name));
    const isChosen = new Uint8Array(this.texts.length);
    for (const [name, texts] of chosen) {
      for (const value of this.facetValues.get(name) ?? []) {
        isChosen[value] = texts.includes(this.texts[value]);
      }
    }
    const metBy = new Int32Array(this.attributes.length).fill(-1);
    const counts = new Int32Array(this.texts.length);
    const items = [];
    for (const item of this.inPriceRange(this.found(this.order(sort), search), least, most)) {
      const start = starts[item];
      const end = starts[item + 1];
      for (let fact = start; groups.length && fact < end; fact++) {
        if (isChosen[valueOfFact[fact]]) metBy[attributeOfValue[valueOfFact[fact]]] = item;
      }
      let misses = 0;
      let missed = -1;
      for (const attribute of groups) {
        if (metBy[attribute] === item) continue;
        misses += 1;
        missed = attribute;
      }
      if (!misses) items.push(item);
      for (let fact = start; misses < 2 && fact < end; fact++) {
        const value = valueOfFact[fact];
        if (!misses || attributeOfValue[value] === missed) counts[value] += 1;
      }
    }
    return { items, counts };
  }

  // `sort` is "name", "price" or "stock", after a minus for descending. Items are numbered in the
  // order of their names. Those without a price or stock come last either way.
  order(sort) {
    if (!this.orders.has(sort)) {
      const sign = sort.startsWith("-") ? -1 : 1;
      const keys = { price: this.prices, stock: this.waits }[sort.replace("-", "")];
      const items = Int32Array.from(this.urls.keys());
      if (keys) {
        const signed = Float64Array.from(keys, (key) => (key === null ? Infinity : sign * key));
        items.sort((a, b) => signed[a] - signed[b] || a - b);
      }
      this.orders.set(sort, keys || sign > 0 ? items : items.reverse());
    }
    return this.orders.get(sort);
  }

  inPriceRange(items, least, most) {
    if (least === -Infinity && most === Infinity) return items;
    const { prices } = this;
    return items.filter((i) => prices[i] !== null && least <= prices[i] && prices[i] <= most);
  }

  found(items, search) {
    const { starts, valueOfFact } = this;
    for (const test of wordTests(search)) {
      this.prepareSearch();
      const inValue = new Uint8Array(this.texts.length);
      this.valueTexts.forEach((text, value) => (inValue[value] = test(text)));
      items = items.filter((item) => {
        for (let fact = starts[item]; fact < starts[item + 1]; fact++) {
          if (inValue[valueOfFact[fact]]) return true;
        }
        return test(this.itemTexts[item]);
      });
    }
    return items;
  }

  prepareSearch() {
    const image = this.attributes.indexOf(this.fields.image);
    this.itemTexts ??= this.urls.map((url, item) => folded(`${this.names[item]} ${url}`));
    this.valueTexts ??= this.texts.map((text, value) =>
      this.attributeOfValue[value] === image ? "" : folded(text),
    );
  }

  // One row for each item and one column for each attribute, as `attributes --wide` has.
  wideTable(items) {
    const row = (item) => {
      const cells = this.attributes.map(() => "");
      for (let fact = this.starts[item]; fact < this.starts[item + 1]; fact++) {
        const value = this.valueOfFact[fact];
        const column = this.attributeOfValue[value];
        cells[column] += (cells[column] && " | ") + this.texts[value];
      }
      return [this.urls[item], ...cells];
    };
    return [["url", ...this.attributes], items.map(row)];
  }
}
