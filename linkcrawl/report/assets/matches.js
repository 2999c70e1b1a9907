// The matches by page, doubtful ones first, to accept or reject by keyboard.
//
// Its address has q, status and the current page.

const MATCH_COLUMNS = "url record_id record status confidence evidence profile candidates decision";
const MATCH_FILTERS = [
  ["", "Doubtful first"],
  ...Object.entries(STATUSES).map(([status, [, text]]) => [status, `Only ${text}`]),
  ["decided", "Only decided by you"],
];
const REVIEW_BUTTONS = [
  ["a", "button.accept", "Accept"],
  ["r", "button.reject", "Reject"],
  ["c", "button.clear", "Clear"],
  ["u", "button.undo", "Undo"],
  ["k", "button.previous", "Previous"],
  ["j", "button.next", "Next"],
];
const ARROWS = { ArrowDown: "j", ArrowUp: "k" };

function matchesView(crawl, address) {
  const { matches, url: site } = crawl;
  if (!matches.rows.length)
    return card("No pages were mapped", null, notesBox(matches.notes, site));
  const review = Review.of(crawl);
  const { decisions } = review;
  const figures = html("div");
  const listBox = html("div.card.flush.match-list");
  const [heading, conflict, evidence] = [
    html("div", { "aria-live": "polite" }),
    html("div"),
    html("div"),
  ];
  const download = html("button.primary", { click: () => decisions.download() });
  const buttons = Object.fromEntries(
    REVIEW_BUTTONS.map(([key, selector, label]) => [
      key,
      html(selector, pressing(key), label, " ", html("kbd", key)),
    ]),
  );
  const actionBar = html("div.actions", Object.values(buttons));
  const detail = html("section.card.match-detail", heading, actionBar, conflict, evidence);
  // The list is chosen when the filters change, so a decision takes no page from under the reader.
  let shownFilters, shown, list, current;

  const actions = {
    j: () => select(current + 1),
    k: () => select(current - 1),
    a: () => accept(Math.max(0, acceptedPosition())),
    r: () => decide(() => review.reject(shown[current]), 1),
    c: () => decide(() => review.clear(shown[current]), 0),
    u: () => goTo(decisions.undo()),
    ...Object.fromEntries([..."123456789"].map((key, position) => [key, () => accept(position)])),
  };
  const isMove = (key) => key === "j" || key === "k";

  // A decision moves on to the next page, so the second click of a double one would decide that.
  function pressing(key, act = () => actions[key]()) {
    return { click: (event) => (isMove(key) || event.detail < 2) && act() };
  }

  function onKey({ key: pressed, repeat }) {
    const key = ARROWS[pressed] ?? pressed;
    if (key === "Escape") refill(conflict);
    else if (!Object.hasOwn(actions, key) || !shown.length) return false;
    else if (!buttons[key]?.disabled && (isMove(key) || !repeat)) actions[key]();
    if (!conflict.hasChildNodes()) focusCurrent();
    return true;
  }

  function focusCurrent() {
    const row = list.showThrough(current);
    row?.focus({ preventScroll: true });
    row?.scrollIntoView({ block: "nearest" });
  }

  function acceptedPosition() {
    const id = decisions.accepted(shown[current].row.url);
    return review.candidates(shown[current]).findIndex((each) => each.record_id === id);
  }

  function accept(position) {
    const match = shown[current];
    const candidate = review.candidates(match)[position];
    if (!candidate) return;
    const take = () => decide(() => review.accept(match, candidate.record_id), 1);
    const rivals = review.rivals(match, candidate.record_id);
    if (!rivals.length) return take();
    const move = html("button.move", pressing("", take), "Move it to this page");
    const cancel = html("button.cancel", { click: () => refill(conflict) }, "Cancel");
    const held = [
      `${candidate.record} already has the page `,
      link(rivals[0], shortUrl(rivals[0], site)),
    ];
    refill(
      conflict,
      html("div.banner.warn", { role: "alert" }, html("p", held, "."), move, " ", cancel),
    );
    move.focus();
  }

  function decide(change, steps) {
    change();
    select(current + steps);
  }

  function select(position) {
    const page = shown[Math.max(0, Math.min(shown.length - 1, position))].row.url;
    address.amend({ page });
  }

  // The page of an undone decision may be one that the filters leave out.
  function goTo(page) {
    if (shown.some(({ row }) => row.url === page)) address.amend({ page });
    else address.go({ page, q: "", status: "" });
  }

  function title(match) {
    const { record, status, decision } = review.row(match);
    const [first] = review.candidates(match);
    if (record) return record;
    if (decision && first && decisions.rejects(match.row.url, first.record_id))
      return `Not ${first.record}`;
    return status === "ambiguous" && first ? `${first.record}?` : "No record";
  }

  function rowContent(match) {
    const place = html("small", shortUrl(match.row.url, site));
    return [
      html("span.label", html("strong", title(match)), place),
      review.badge(review.row(match)),
    ];
  }

  function listRow(match, position) {
    const click = () => {
      select(position);
      if (!isWide()) detail.scrollIntoView({ block: "start" });
    };
    return html("button.match", { click }, rowContent(match));
  }

  function filtered() {
    const status = address.get("status");
    const fits = (match) =>
      status === "decided"
        ? decisions.of(match.row.url).length
        : review.row(match).status === status;
    const text = (match) => `${title(match)} ${review.row(match).record_id} ${match.row.url}`;
    return searched(status ? matches.rows.filter(fits) : matches.rows, address.get("q"), text);
  }

  function show() {
    const hadFocus = detail.contains(document.activeElement);
    decisions.load();
    showInputs(view, address);
    if (shownFilters !== address.without("page")) {
      shownFilters = address.without("page");
      shown = filtered();
      list = paged(shown, listRow);
      refill(listBox, list, !shown.length && emptyState("No page fits."));
    }
    current = Math.max(
      0,
      shown.findIndex(({ row }) => row.url === address.get("page")),
    );
    showTotals();
    detail.hidden = !shown.length;
    if (!shown.length) return;
    showList();
    showDetail(shown[current]);
    const { activeElement: focused } = document;
    if (hadFocus && (focused.disabled || !detail.contains(focused))) {
      list.showThrough(current).focus({ preventScroll: true });
    }
  }

  function showTotals() {
    const byStatus = groupBy(matches.rows, (match) => review.row(match).status);
    const count = (status) => number(byStatus.get(status)?.length ?? 0);
    refill(
      figures,
      tiles([
        ["pages matched", count("matched")],
        ["ambiguous", count("ambiguous")],
        ["with no record", count("none")],
        matches.records != null && ["records searched", number(matches.records)],
      ]),
    );
    // An empty file is worth having when it takes the place of one that had decisions.
    const decided = decisions.rows().length;
    download.disabled = !decided && !matches.decisions.length;
    download.textContent = `Download decisions.csv${decided ? ` (${number(decided)})` : ""}`;
  }

  function showList() {
    shown.forEach((match, position) => {
      const row = decisions.own.has(match.row.url) && list.firstChild.children[position];
      if (row) refill(row, rowContent(match));
    });
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const row = list.showThrough(current);
    row.setAttribute("aria-current", "true");
    const lowest = row.offsetTop + row.offsetHeight - listBox.clientHeight;
    listBox.scrollTop = Math.min(row.offsetTop, Math.max(listBox.scrollTop, lowest));
  }

  function showDetail(match) {
    const { url } = match.row;
    const state = review.badge(review.row(match));
    refill(heading, html("div.heading", html("h2", title(match)), state), html("p", link(url)));
    buttons.a.disabled = !review.candidates(match).length;
    buttons.c.disabled = !decisions.of(url).length;
    buttons.u.disabled = !decisions.steps.length;
    refill(conflict);
    const acceptButton = (position) => ({
      ...pressing("", () => accept(position)),
      title: "Accept",
    });
    refill(evidence, explanation(match, site, review, acceptButton));
  }

  function reveal() {
    if (address.get("page")) focusCurrent();
  }

  const table = () =>
    review.table(
      MATCH_COLUMNS.split(" "),
      shown.map((match) => review.row(match)),
    );
  const view = html(
    "div",
    figures,
    html(
      "div.toolbar",
      searchBox(address, "Search pages and records"),
      menu(address, "status", "Status", MATCH_FILTERS),
      exportButton("matches.csv", table),
      download,
    ),
    html("div.split", listBox, detail),
    html(
      "p.note",
      "To apply your decisions, map again with ",
      html("code", "--decisions decisions.csv"),
      ".",
    ),
    notesBox(matches.notes, site),
  );
  return Object.assign(view, { show, reveal, onKey });
}
