// Saving a table as a CSV file that a spreadsheet opens safely.

const BYTE_ORDER_MARK = "\ufeff"; // Without it, Excel misreads UTF-8.

// As in linkcrawl/output/safety.py: a formula gets an apostrophe, and a signed quantity does not.
function csvCell(cell) {
  const text = `${cell ?? ""}`;
  const isFormula = /^\s*[=+\-@]/.test(text) && !/^[+-]([\d.][^(|!=<>+\-*/^&]*)?$/.test(text);
  const inert = isFormula ? `'${text}` : text;
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

function downloadCsv(name, header, rows) {
  const lines = [header, ...rows].map((row) => `${row.map(csvCell).join(",")}\r\n`);
  const href = URL.createObjectURL(
    new Blob([BYTE_ORDER_MARK + lines.join("")], { type: "text/csv" }),
  );
  html("a", { href, download: name }).click();
}

// `table` gives the header and the rows that are on show when the button is pressed.
function exportButton(name, table) {
  return html("button.export", { click: () => downloadCsv(name, ...table()) }, "Export CSV");
}
