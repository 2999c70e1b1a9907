// Searching, and the inputs that keep their value in the address.

const UNSPACED_SCRIPT =
  /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]/u;

// Without case and accents.
function folded(text) {
  const plain = /[^\0-\x7f]/.test(text) ? text.normalize("NFKD").replace(/\p{M}/gu, "") : text;
  return plain.toLowerCase();
}

// A test of folded text for each word of a search. A word must start where one of the text does,
// so "men" finds "Men's" and not "Women", unless its script has no spaces between words.
function wordTests(search) {
  const words = folded(search).split(/\s+/).filter(Boolean);
  return words.map((word) => {
    const kind = /^\d/.test(word) ? "\\d" : /^\p{L}/u.test(word) && "\\p{L}";
    if (!kind || UNSPACED_SCRIPT.test(word)) return (text) => text.includes(word);
    const atStart = new RegExp(`(?<!${kind})${word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")}`, "u");
    return (text) => text.includes(word) && atStart.test(text);
  });
}

function searched(entries, search, textOf) {
  const tests = wordTests(search);
  if (!tests.length) return entries;
  return entries.filter((entry) => {
    const text = folded(textOf(entry));
    return tests.every((test) => test(text));
  });
}

// Starting to type is a step for Back, and further letters amend it.
function textInput(selector, address, name, attributes) {
  const input = ({ target: { value } }) =>
    address.get(name) && value ? address.amend({ [name]: value }) : address.go({ [name]: value });
  return html(selector, { name, input }, attributes);
}

function searchBox(address, label) {
  const attributes = { type: "search", placeholder: label, "aria-label": label };
  return textInput("input.search", address, "q", attributes);
}

// `choices` is a list of [value, text].
function menu(address, name, label, choices) {
  return html(
    "select",
    { name, "aria-label": label, change: (event) => address.go({ [name]: event.target.value }) },
    choices.map(([value, text]) => html("option", { value }, text)),
  );
}

// Sets a view's inputs to what the address says, as after Back.
function showInputs(view, address) {
  for (const input of view.querySelectorAll("input[name], select[name]")) {
    if (input.value !== address.get(input.name)) input.value = address.get(input.name);
  }
}
