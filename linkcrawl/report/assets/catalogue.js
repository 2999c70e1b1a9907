// The recovered catalogue, to search, filter, sort and export.
//
// Its address has q, min, max, sort, the open item, and "is.ATTRIBUTE" for each chosen value.

const FILTER_PREFIX = "is.";
const FACET_VALUES = 8;
const OPEN_FACETS = 6;

function catalogueView(crawl, address) {
  const { catalogue, coverage, url: site } = crawl;
  if (!catalogue.urls.length) {
    return card("No attributes were found", null, notesBox(coverage.notes, site));
  }
  const index = new CatalogueIndex(catalogue);
  const facets = catalogue.facets.map((name, i) =>
    facetList(index, address, name, i < OPEN_FACETS),
  );
  const status = html("div.status", { role: "status" });
  const header = sortHeader(address, catalogue.fields);
  const results = html("div.results");
  // Never kept in the address: a link that someone is sent must not make their browser request.
  let hasPictures = false;
  let shownFilters, items, list;

  function show() {
    showInputs(view, address);
    if (shownFilters === address.without("item")) return;
    shownFilters = address.without("item");
    const filters = catalogueFilters(address);
    const selection = index.select(filters);
    items = selection.items;
    for (const facet of facets) facet.show(selection.counts);
    header.show(filters.sort);
    refill(
      status,
      html("strong", counted(items.length, "item")),
      removers(address, filters.chosen),
    );
    showItems();
  }

  function showItems() {
    list = paged(items, row);
    refill(results, items.length ? list : emptyState("No item fits."));
  }

  function row(item) {
    const url = index.urls[item];
    const isOpen = url === address.get("item");
    const details = itemRow(index, item, { site, isOpen, hasPicture: hasPictures });
    details.firstChild.addEventListener("click", () =>
      address.amend({ item: details.open ? "" : url }),
    );
    return details;
  }

  function reveal() {
    const position = address.get("item")
      ? items.indexOf(index.urls.indexOf(address.get("item")))
      : -1;
    if (position < 0) return;
    const details = list.showThrough(position);
    details.open = true;
    details.scrollIntoView({ block: "nearest" });
  }

  function togglePictures({ target }) {
    hasPictures = !hasPictures;
    target.textContent = hasPictures ? "Hide pictures" : "Load pictures";
    showItems();
  }

  const search = searchBox(address, "Search names and values");
  search.addEventListener("focus", () => setTimeout(() => index.prepareSearch()));
  const toolbar = html(
    "div.toolbar",
    search,
    catalogue.fields.image &&
      html("button.pictures", { click: togglePictures, title: "From the shop" }, "Load pictures"),
    exportButton("catalogue.csv", () => index.wideTable(items)),
  );
  const filters = html(
    "details.card.filters",
    { open: isWide() },
    html("summary", "Filter"),
    catalogue.prices.some((price) => price !== null) && priceRange(address),
    facets,
  );
  const view = html(
    "div",
    coverage.complete === false && incompleteWarning(crawl),
    catalogueTiles(catalogue),
    html(
      "div.split.narrow-left",
      filters,
      html(
        "div",
        toolbar,
        status,
        sourcesLegend(catalogue),
        html("div.card.flush", header, results),
      ),
    ),
  );
  return Object.assign(view, { show, reveal });
}

function catalogueFilters(address) {
  const names = [...address.query.keys()].filter((name) => name.startsWith(FILTER_PREFIX));
  const bound = (name, otherwise) => {
    const amount = parseFloat(address.get(name).replace(",", "."));
    return Number.isNaN(amount) ? otherwise : amount;
  };
  return {
    chosen: new Map(names.map((n) => [n.slice(FILTER_PREFIX.length), address.query.getAll(n)])),
    search: address.get("q"),
    least: bound("min", -Infinity),
    most: bound("max", Infinity),
    sort: address.get("sort") || "name",
  };
}

function toggleValue(address, attribute, text) {
  const texts = new Set(address.query.getAll(FILTER_PREFIX + attribute));
  if (!texts.delete(text)) texts.add(text);
  address.go({ [FILTER_PREFIX + attribute]: [...texts], item: "" });
}

function removers(address, chosen) {
  const remover = (attribute, text) => {
    const click = () => toggleValue(address, attribute, text);
    return html("button.chip.chosen", { click }, `${attribute}: ${text} ×`);
  };
  return [...chosen].map(([attribute, texts]) => texts.map((text) => remover(attribute, text)));
}

function facetList(index, address, attribute, open) {
  const list = html("div");
  const facet = html("details.facet", { open }, html("summary", attribute), list);
  const isChosen = (value) => address.query.has(FILTER_PREFIX + attribute, index.texts[value]);

  function option(value, count) {
    const change = () => {
      toggleValue(address, attribute, index.texts[value]);
      list.querySelector(`input[data-value="${value}"]`)?.focus();
    };
    return html(
      "label",
      html("input", { type: "checkbox", checked: isChosen(value), "data-value": value, change }),
      html("span.label", clipped(index.texts[value], 80)),
      html("span.amount", number(count)),
    );
  }

  // A short list stands in its natural order, as sizes and bands do, and a long one by count.
  function show(counts) {
    const values = index.facetValues.get(attribute);
    const chosen = new Set(
      address.query.has(FILTER_PREFIX + attribute) ? values.filter(isChosen) : [],
    );
    const offered = values.filter((value) => counts[value] || chosen.has(value));
    const byName = (a, b) => naturalOrder(index.texts[a], index.texts[b]);
    const byCount = (a, b) => chosen.has(b) - chosen.has(a) || counts[b] - counts[a];
    offered.sort(offered.length > FACET_VALUES ? byCount : byName);
    facet.hidden = !offered.length;
    facet.open ||= chosen.size > 0;
    refill(
      list,
      paged(offered, (value) => option(value, counts[value]), FACET_VALUES),
    );
  }
  return Object.assign(facet, { show });
}

function priceRange(address) {
  const bound = (name, label, placeholder) =>
    textInput("input", address, name, { inputmode: "decimal", "aria-label": label, placeholder });
  const bounds = [bound("min", "Lowest price", "from"), "–", bound("max", "Highest price", "to")];
  return html(
    "details.facet",
    { open: true },
    html("summary", "Price range"),
    html("div.range", bounds),
  );
}

function sortHeader(address, fields) {
  const columns = [
    ["name", "Name"],
    fields.price && ["price", "Price"],
    fields.availability && ["stock", "Stock"],
  ];
  const buttons = columns.filter(Boolean).map(([key, label]) => {
    const click = () => {
      const isAscending = (address.get("sort") || "name") === key;
      address.go({ sort: isAscending ? `-${key}` : key, item: "" });
    };
    return [key, label, html(`button.${key}`, { click, title: `Sort by ${key}` })];
  });
  function show(sort) {
    for (const [key, label, button] of buttons) {
      const arrow = { [key]: " ↑", [`-${key}`]: " ↓" }[sort] ?? "";
      button.textContent = label + arrow;
      button.ariaPressed = Boolean(arrow);
    }
  }
  return Object.assign(
    html(
      "div.sorting",
      buttons.map(([, , button]) => button),
    ),
    { show },
  );
}

function catalogueTiles({ urls, attributes, valueOfFact, hiddenShare }) {
  return tiles([
    ["items", number(urls.length)],
    ["attributes", number(attributes.length)],
    ["values found", number(valueOfFact.length)],
    hiddenShare != null && ["of filter values are hidden", `${Math.round(hiddenShare * 100)}%`],
  ]);
}

function sourcesLegend({ pagesRead }) {
  const sources = [
    html("span.chip.hidden", "hidden"),
    " known only from filters. ",
    html("span.chip.plain", "on the page"),
    " stated by the item's own page.",
  ];
  const unread = "The items' own pages were not read, so these values are from listings.";
  return html("p.note.legend", pagesRead ? sources : unread, " Open an item for the evidence.");
}

function incompleteWarning(crawl) {
  const coverage = html("a", { href: Address.of(crawl, "coverage").href }, "Coverage");
  return html(
    "p.banner.warn",
    "This catalogue is incomplete. ",
    coverage,
    " says what is missing.",
  );
}
