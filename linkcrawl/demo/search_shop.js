// Draws the practice shop of search_shop.py, which puts `setup` before it.
// The forms and buttons that post to /do/ are there for a crawl to leave alone.
const app = document.getElementById("app");
const chosen = new Set();
let page = 0;
let last = {};
let open = null; // the title of the filter that is unfolded
let isLong = false; // whether it shows all its values

app.innerHTML = `
  <div class="cookie-banner" role="dialog">We would like to set cookies.
    <button id="accept">Accept all</button> <button id="decline">Reject all</button></div>
  <aside class="filters"><div id="panel"></div>
    <form method="post" action="/do/newsletter"><h3>Letters from us</h3><input type="email" name="email">
      <label><input type="checkbox" name="topic" value="new" onchange="form.submit()"> New pieces</label>
      <label><input type="checkbox" name="topic" value="sale" onchange="form.submit()"> Offers</label>
      <button>Go</button></form>
    <form method="post" action="/do/login"><input name="user"><input type="password" name="password">
      <button>Next</button></form></aside>
  <p id="total"></p><ul id="results"></ul><div id="pager" class="pagination"></div>
  <form method="post" action="/do/review"><h3>Your rating</h3><textarea name="text"></textarea>
    <label><input type="radio" name="stars" value="1" onchange="form.submit()"> Poor</label>
    <label><input type="radio" name="stars" value="5" onchange="form.submit()"> Good</label></form>
  <style>.tile { height: 400px }</style>`;
const part = (id) => document.getElementById(id);
const panel = setup.panel === "shadow" ? part("panel").attachShadow({mode: "closed"}) : part("panel");
part("decline").onclick = (event) => event.target.parentNode.remove();
part("accept").onclick = () => fetch("/do/accept");
fetch("/do/cart/update", {method: "POST", body: "{}"}).catch(() => {});

function add(parent, tag, markup, onclick) {
  const element = parent.appendChild(document.createElement(tag));
  return Object.assign(element, {innerHTML: markup, onclick});
}

async function search() {
  const where = [...chosen];
  if (setup.data === "local") {
    const found = setup.all.filter((item) => where.every((code) => item.codes.includes(code)));
    const [first, end] = [page * setup.size, (page + 1) * setup.size];
    return {hits: found.slice(first, end), next: end < found.length, total: setup.counts && found.length};
  }
  const turn = setup.data === "cursor" ? {after: last.next} : {page};
  const ask = JSON.stringify({where, ...(page ? turn : {})});
  const reply = setup.data === "fragment"
    ? fetch(`${setup.service}/search?${new URLSearchParams({ask, api_key: setup.key})}`)
    : fetch(`${setup.service}/search`, {method: "POST", body: ask, headers: {"x-search-key": setup.key}});
  return (await (await reply).json()).data;
}

const card = (hit) => `<li class="tile"><h3><a href="/made/${hit.slug}">${hit.title}</a></h3>
  <p>$${(hit.cents / 100).toFixed(2)}</p>
  <button onclick="fetch('/do/basket', {method: 'POST'})">Add to basket</button></li>`;

async function show(number) {
  page = number;
  part("pager").innerHTML = "";
  last = await search();
  if (!page || setup.pager === "numbers") part("results").innerHTML = "";
  part("results").insertAdjacentHTML("beforeend", last.hits.map?.(card).join("") ?? last.hits);
  part("total").textContent = last.total ? `${last.total} results` : "";
  if (!last.next) return;
  const turn = () => show(page + 1);
  if (setup.pager === "scroll") {
    const watcher = new IntersectionObserver(([end]) => end.isIntersecting && turn());
    watcher.observe(add(part("pager"), "div", "&nbsp;"));
  } else {
    add(part("pager"), "button", setup.pager === "more" ? "Load more" : `${page + 2}`, turn);
  }
}

function toggle(code) {
  if (!chosen.delete(code)) chosen.add(code);
  show(0);
}

const textOf = (value) => value.label + (setup.counts ? ` (${value.count})` : "");

function drawValues(parent, values) {
  const list = add(parent, "ul", "");
  const isCut = setup.panel === "accordion" && !isLong && values.length > 3;
  for (const value of isCut ? values.slice(0, 3) : values) {
    const box = `<input type="checkbox" value="${value.code}" ${chosen.has(value.code) ? "checked" : ""}>`;
    add(list, "li", `<label>${box} ${textOf(value)}</label>`).onchange = () => toggle(value.code);
  }
  if (!isCut) return;
  add(parent, "button", "Show more", () => {
    isLong = true;
    parent.innerHTML = "";
    drawValues(parent, values);
  });
}

let unfolded = null;
for (const [title, values] of Object.entries(setup.filters)) {
  const group = add(panel, "section", "");
  if (setup.panel === "select") {
    const options = values.map((value) => `<option value="${value.code}">${textOf(value)}</option>`);
    add(group, "label", `${title} <select><option value="">Any</option>${options.join("")}</select>`)
      .onchange = (event) => toggle(Number(event.target.value));
  } else if (setup.panel === "open" || setup.panel === "shadow") {
    add(group, "h3", title);
    drawValues(group, values);
  } else {
    const button = add(add(group, "h3", ""), "button", title, () => {
      unfolded?.remove();
      [open, isLong] = [open === title ? null : title, false];
      for (const each of panel.querySelectorAll("h3 button")) each.ariaExpanded = each.textContent === open;
      if (open) drawValues(unfolded = add(setup.panel === "dropdown" ? document.body : group, "div", ""), values);
    });
    button.ariaExpanded = false;
  }
}
show(0);
