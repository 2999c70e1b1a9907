// The masthead, and which view is on show.

const VIEWS = [
  ["catalogue", "Catalogue", (crawl) => crawl.catalogue, catalogueView],
  ["coverage", "Coverage", (crawl) => crawl.coverage, coverageView],
  ["matches", "Matches", (crawl) => crawl.matches, matchesView],
  ["records", "Records", (crawl) => crawl.records, recordsView],
  ["places", "Places", (crawl) => crawl.places, placesView],
  ["accuracy", "Accuracy", (crawl) => crawl.accuracy, accuracyView],
  ["changes", "Changes", (crawl) => crawl.changes, changesView],
  ["crawl", "Crawl", () => true, crawlView],
];

const crawls = JSON.parse(document.getElementById("data").textContent);
// By path. A view is built once, and its `show` follows its address from then on.
const builtViews = new Map();
let shownView, shownPath;

function showAddressedView() {
  const { path, query } = Address.inLocation();
  const [id, name] = path.split("/");
  const crawl = crawls.find((each) => `${each.id}` === id) ?? crawls[0];
  const views = VIEWS.filter(([, , applies]) => applies(crawl));
  const [viewName, , , render] = views.find(([each]) => each === name) ?? views[0];
  const address = Address.of(crawl, viewName);
  address.read(query);
  if (!builtViews.has(address.path)) builtViews.set(address.path, render(crawl, address));
  if (address.path !== shownPath) {
    [shownView, shownPath] = [builtViews.get(address.path), address.path];
    refill(document.getElementById("masthead"), masthead(crawl, views, viewName));
    refill(document.getElementById("view"), shownView);
  }
  address.onChange = () => {
    document.querySelector("nav.views [aria-current]").href = address.href;
    shownView.show?.();
  };
  address.onChange();
  shownView.reveal?.();
}

function crawlLabel(crawl) {
  const name = (each) => clipped(each.title, 28);
  const isShared = crawls.some((each) => each !== crawl && name(each) === name(crawl));
  return isShared ? `${name(crawl)} (crawl ${crawl.id})` : name(crawl);
}

function masthead(crawl, views, viewName) {
  const tab = (href, label, isCurrent) =>
    html("a", { href, "aria-current": isCurrent && "page" }, label);
  return html(
    "div",
    html(
      "div.brand",
      html("span", "linkcrawl report"),
      crawls.length > 1 &&
        html(
          "nav.crawls",
          { "aria-label": "Crawls" },
          crawls.map((each) => tab(`#${each.id}`, crawlLabel(each), each === crawl)),
        ),
    ),
    html("h1", crawl.title),
    html(
      "p.note",
      link(crawl.url),
      ` · crawl ${crawl.id} · ${crawl.date} `,
      crawl.stats.state !== "finished" && badge("warn", "unfinished"),
      crawl.stats.warning && badge("warn", "suspect"),
    ),
    html(
      "nav.views",
      { "aria-label": "Views" },
      views.map(([name, label]) => tab(Address.of(crawl, name).href, label, name === viewName)),
    ),
  );
}

addEventListener("hashchange", showAddressedView);
addEventListener("storage", () => shownView.show?.()); // Another tab has decided something.
addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input, select");
  if (isTyping && (event.key === "Escape" || event.key === "Enter")) event.target.blur();
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  if (shownView.onKey?.(event)) event.preventDefault();
});
showAddressedView();
