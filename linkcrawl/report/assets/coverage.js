// How complete the catalogue is, and how the site's categories and filters hang together.

// Each status's tone and words. The first two mean that the value was read to its end.
const COVERAGE_STATUSES = {
  complete: ["good", "complete"],
  unverified: ["plain", "no count to check"],
  unchecked: ["plain", "not checked"],
  partial: ["warn", "read in part"],
  barred: ["bad", "barred"],
  failed: ["bad", "failed"],
};
const TREE_VALUES = 12;

const toneOfValue = ({ status }) => COVERAGE_STATUSES[status][0];
const isShortValue = (value) => ["warn", "bad"].includes(toneOfValue(value));

function coverageView(crawl) {
  const { values, progress, notes } = crawl.coverage;
  const series = [{ name: "Values found", points: progress }];
  const attributes = [...groupBy(values, (value) => value.attribute)];
  return html(
    "div",
    coverageVerdict(crawl),
    notesBox(crawl.coverage.complete == null ? notes : notes.slice(1), crawl.url),
    values.length > 0 && [
      html(
        "div.split.narrow-right",
        card(
          "Coverage",
          "Open a filter for the items found under each value, against the site's own count.",
          paged(attributes, (each) => attributeCoverage(...each, crawl.url)),
        ),
        progress.length > 1 &&
          card(
            "Values found as the crawl went on",
            "A flat stretch is pages that told nothing new.",
            lineChart({ series, xLabel: "Listing pages fetched" }),
          ),
      ),
      card(
        "Categories and drill-down",
        "A filter that is offered only inside another hangs from it. Numbers are items.",
        filterTree(crawl),
      ),
    ],
  );
}

// A result with a verdict has it as its first note.
function coverageVerdict({ id, url: site, coverage: { complete, method, notes } }) {
  if (complete != null) {
    return html(`p.banner.${complete ? "good" : "warn"}`, linkified(notes[0] ?? "", site));
  }
  const maker =
    method === "paper" ? "The paper's method" : "The earlier version that saved this result";
  return html(
    "p.banner.plain",
    `${maker} did not list the values that it could not read, so some may be missing. `,
    html("code", `linkcrawl attributes --crawl ${id}`),
    " checks them.",
  );
}

// It counts values, not items: a value that was not read may have any number of items.
function attributeCoverage(attribute, values, site) {
  const short = values.filter(isShortValue);
  const tones = new Set(values.map(toneOfValue));
  const tone = ["bad", "warn", "plain", "good"].find((each) => tones.has(each));
  const read = values.length - short.length;
  const amount = values.every(({ value }) => value)
    ? `${number(read)} of ${counted(values.length, "value")}`
    : "values unknown";
  const summary = barRow(attribute, read / values.length, amount, tone);
  const ordered = [...short, ...values.filter((value) => !isShortValue(value))];
  const rows = () => paged(ordered, (value) => valueCoverage(value, site), 20);
  return disclosure("details.fold", summary, rows, { open: short.length > 0 });
}

function valueCoverage({ value, listing, found, expected, status, reason }, site) {
  const total = expected ?? (isShortValue({ status }) ? "?" : null);
  return html(
    "div.value",
    html("span.label", link(listing ?? "", value || "Its values")),
    badge(...COVERAGE_STATUSES[status]),
    html(
      "span.amount",
      total === null ? counted(found, "item") : `${number(found)} of ${number(total)}`,
    ),
    reason && html("small", linkified(reason, site)),
  );
}

function filterTree(crawl) {
  const [catalogue, renamed] = [
    Address.of(crawl, "catalogue"),
    new Map(crawl.catalogue.renamedFilters),
  ];
  const key = (attribute, value) => JSON.stringify([attribute, value]);
  const named = crawl.coverage.values.filter(({ value }) => value);
  const known = new Set(named.map(({ attribute, value }) => key(attribute, value)));
  const children = groupBy(named, (entry) => {
    const parent = key(entry.parent_attribute, entry.parent);
    return known.has(parent) ? parent : "";
  });

  function branch(entry) {
    const { attribute, value, found } = entry;
    const facet = FILTER_PREFIX + (renamed.get(attribute) ?? attribute);
    const href = found > 0 && catalogue.linkTo({ [facet]: value });
    const count = isShortValue(entry) ? badge(...COVERAGE_STATUSES[entry.status]) : number(found);
    const label = [html(href ? "a" : "span", { href }, value), " ", html("small", count)];
    return html("div.branch", label, below(key(attribute, value), attribute));
  }

  function below(parent, parentAttribute) {
    const entries = children.get(parent) ?? [];
    children.delete(parent); // Two branches may have a value of one name, even one inside the other.
    const isFork = ({ attribute, value }) => children.has(key(attribute, value));
    return [...groupBy(entries, (entry) => entry.attribute)].map(([attribute, group]) => {
      group.sort((a, b) => isFork(b) - isFork(a) || b.found - a.found);
      const branches = paged(group, branch, TREE_VALUES);
      if (attribute === parentAttribute) return branches;
      return html("div.limb", html("strong", attribute), branches);
    });
  }
  return html("div.tree", below(""));
}
