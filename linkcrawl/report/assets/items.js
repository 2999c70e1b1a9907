// One item of the catalogue: its name, price and stock, its values, and their evidence.

const SOURCES = {
  interaction: ["hidden", "hidden"],
  static: ["plain", "on the page"],
  both: ["plain", "page and filter"],
};
// Without the item's page, nothing is known to be hidden.
const SOURCES_OF_UNREAD = { interaction: ["plain", "filter"], static: ["plain", "on its card"] };
const STOCK_TONES = ["good", "warn", "bad"]; // by how long one must wait
const ITEM_CHIPS = 10;

function itemRow(index, item, { site, isOpen, hasPicture }) {
  const [url, facts, { fields }] = [index.urls[item], index.factsOf(item), index];
  const field = (name) => facts.find((fact) => fact.attribute === fields[name])?.text ?? "";
  const isUnread = index.isUnread.has(item);
  const sources = { ...SOURCES, ...((isUnread || !index.pagesRead) && SOURCES_OF_UNREAD) };
  const inColumns = ["name", "price", "regular_price", "currency", "availability", "image"];
  const others = facts.filter((fact) => !inColumns.some((name) => fields[name] === fact.attribute));
  const toneOf = (fact) => sources[fact.source][0];
  const chips = [...groupBy(others, (fact) => `${toneOf(fact)} ${fact.attribute}`).values()];
  const groupChip = (group) =>
    chip(toneOf(group[0]), group[0].attribute, group.map((fact) => fact.text).join(" · "));
  const factRow = ({ attribute, text, source, confidence, evidence }) => [
    attribute,
    text,
    badge(...sources[source]),
    percent(confidence),
    html("span.muted", linkified(evidence, site)),
  ];
  const picture = hasPicture && isWebUrl(field("image")) && field("image");
  const summary = [
    html(
      "span.name",
      picture && html("img", { loading: "lazy", alt: "", src: picture }),
      html("strong", index.names[item] || shortUrl(url, site)),
      isUnread && badge("warn", "page did not load"),
    ),
    priceCell(field("price"), field("regular_price"), field("currency")),
    stockCell(field("availability"), index.waits[item]),
    html(
      "span.chips",
      chips.slice(0, ITEM_CHIPS).map(groupChip),
      chips.length > ITEM_CHIPS && html("small", `+${chips.length - ITEM_CHIPS} more`),
    ),
  ];
  const evidence = () => [
    html("p", link(url)),
    table(["Attribute", "Value", "Source", "Confidence", "Evidence"], facts.map(factRow)),
  ];
  return disclosure("details.item", summary, evidence, { open: isOpen });
}

function priceCell(price, regular, currency) {
  const parts = [regular && [html("s.muted", regular), " "], price, " ", html("small", currency)];
  return html("span.price", price && parts);
}

// "OutOfStock" is shown as "out of stock".
function stockCell(word, wait) {
  const text = word.replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();
  return html("span.stock", word && badge(STOCK_TONES[wait] ?? "plain", clipped(text, 20)));
}
