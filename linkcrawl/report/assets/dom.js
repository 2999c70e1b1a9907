// Building the page. Text only ever enters as text nodes, so a site's markup stays text.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const PAGE_SIZE = 50;

function build(node, classes, parts) {
  node.classList.add(...classes);
  for (const part of parts.flat(Infinity)) {
    if (part instanceof Node || typeof part === "string") node.append(part);
    else if (part) setAttributes(node, part);
  }
  return node;
}

function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (name === "style") Object.assign(node.style, value);
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
}

// html("p.note", {title: "..."}, "text", child). Functions among the attributes are listeners.
function html(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag), classes, parts);
}

function svg(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS(SVG_NAMESPACE, tag), classes, parts);
}

function refill(node, ...parts) {
  node.replaceChildren();
  return build(node, [], parts);
}

const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
// Rounded down, so that 100% means all.
const percent = (share) => `${Math.floor(share * 100 + 1e-9)}%`;
const isWide = () => matchMedia("(min-width: 800px)").matches;
const isWebUrl = (url) => /^https?:\/\//i.test(url);
const naturalOrder = new Intl.Collator("en", { numeric: true }).compare;
const clipped = (text, length) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);

function groupBy(values, keyOf) {
  const groups = new Map();
  for (const value of values) {
    const key = keyOf(value);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(value);
  }
  return groups;
}

// A URL as short as it can be told: only its path, if it lies on the crawled site.
function shortUrl(url, site) {
  const origin = site.match(/^https?:\/\/[^/]*/)[0];
  return url.startsWith(`${origin}/`) ? url.slice(origin.length) : url.replace(/^https?:\/\//, "");
}

function link(url, text = url) {
  if (!isWebUrl(url)) return html("span", text);
  return html("a", { href: url, title: url, target: "_blank", rel: "noopener noreferrer" }, text);
}

function linkified(text, site) {
  const parts = text.split(/(https?:\/\/[^\s"]*[^\s".,;:)])/);
  return parts.map((part, i) => (i % 2 ? link(part, shortUrl(part, site)) : part));
}

const badge = (tone, text) => html(`span.badge.${tone}`, text);
const chip = (tone, name, text) =>
  html(`span.chip.${tone}`, html("small", clipped(name, 24)), clipped(text, 50));
const emptyState = (text) => html("p.empty", text);

function card(title, note, ...content) {
  return html("section.card", html("h2", title), note && html("p.note", note), content);
}

function tiles(figures) {
  const tile = ([label, value]) => html("div.tile", html("strong", value), html("span", label));
  return html("div.tiles", figures.filter(Boolean).map(tile));
}

function notesBox(notes, site) {
  if (!notes.length) return null;
  return html(
    "ul.notes",
    notes.map((note) => html("li", linkified(note, site))),
  );
}

// On a phone each row becomes a block, and its cells take their labels from data-label.
function table(headers, rows) {
  const cell = (content, i) => html("td", { "data-label": headers[i] }, content);
  return html(
    "table",
    html(
      "thead",
      html(
        "tr",
        headers.map((header) => html("th", header)),
      ),
    ),
    html(
      "tbody",
      rows.map((row) => html("tr", row.map(cell))),
    ),
  );
}

// Shows a long list a page at a time, so that the document stays small.
function paged(entries, render, size = PAGE_SIZE) {
  const list = html("div");
  const button = html("button.more", { click: () => showThrough(list.children.length) });
  function showThrough(index) {
    while (list.children.length <= Math.min(index, entries.length - 1)) {
      const start = list.children.length;
      list.append(
        ...Array.from(entries.slice(start, start + size), (e, i) => render(e, start + i)),
      );
    }
    const left = entries.length - list.children.length;
    button.hidden = !left;
    button.textContent = `Show more (${number(left)} left)`;
    return list.children[index];
  }
  showThrough(0);
  return Object.assign(html("div.paged", list, button), { showThrough });
}

// A <details> whose content is built only when it is first opened.
function disclosure(selector, summary, content, { open = false } = {}) {
  const body = html("div.body");
  const fill = () => body.hasChildNodes() || refill(body, content());
  if (open) fill();
  return html(selector, { open, toggle: fill }, html("summary", { click: fill }, summary), body);
}
