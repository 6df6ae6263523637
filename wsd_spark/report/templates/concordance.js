// The concordance: each sense's lines, aligned on the word, in the order that the reader asks for.

const LINES_AT_FIRST = 18, LEAST_OF_A_SENSE = 5;
const DETAILS = ["source", "date", "document"];
const SAVED = ["sense", "confidence", "left", "match", "right", ...DETAILS];
const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Syriac}\p{Script=Thaana}]/u;

const collator = new Intl.Collator(undefined, { sensitivity: "base" });
const wordsOf = (text) => text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
const byText = (key) => (a, b) => collator.compare(key(a), key(b));
const ORDERS = {
  typical: (a, b) => b.confidence - a.confidence,
  doubtful: (a, b) => a.confidence - b.confidence,
  left: byText((line) => wordsOf(line.left).reverse().join(" ")),
  right: byText((line) => wordsOf(line.right).join(" ")),
  date: byText((line) => line.date ?? "9999"),
};

function setUpConcordance(section, word) {
  const form = section.querySelector("form"), table = section.querySelector("table");
  const { order, filter, whole, save, correct, teach } = form.elements;
  const opened = new Set();
  const atFirst = Math.max(LEAST_OF_A_SENSE, Math.floor(LINES_AT_FIRST / table.tBodies.length));

  function chosenLines() {
    const wanted = folded(filter.value.trim());
    const text = (line) => folded([line.left + line.match + line.right, ...DETAILS.map((name) => line[name])].join(" "));
    return word.lines.filter((line) => text(line).includes(wanted)).sort(ORDERS[order.value]);
  }

  function showSense(body, lines) {
    const shown = opened.has(body) ? lines : lines.slice(0, atFirst);
    body.replaceChildren(body.rows[0], ...shown.map((line) => lineRow(line, correct?.checked && senseMenu(word, line, offerToSave))));
    body.hidden = !lines.length;
    if (lines.length <= atFirst) return;
    const label = opened.has(body) ? "Show fewer" : `Show all ${lines.length} lines`;
    const button = element("button", { type: "button", className: "more" }, label);
    button.onclick = () => {
      if (!opened.delete(body)) opened.add(body);
      showSense(body, lines);
      body.querySelector("button").focus({ preventScroll: opened.has(body) });
    };
    body.append(element("tr", { className: "last" }, element("td", { colSpan: 7 }, button)));
  }

  function offerToSave() {
    teach.hidden = !corrections.size;
    teach.textContent = `Save ${counted(corrections.size, "correction")}`;
  }

  function show() {
    const lines = chosenLines();
    for (const body of table.tBodies) showSense(body, lines.filter((line) => line.sense === +body.dataset.sense));
    form.querySelector("[role=status]").textContent = counted(lines.length, "line");
    table.classList.toggle("whole", whole.checked);
    table.classList.toggle("correcting", Boolean(correct?.checked));
  }

  for (const name of DETAILS) table.classList.toggle(`no-${name}`, !word.lines.some((line) => line[name]));
  table.classList.toggle("headless", !word.lines.some((line) => line.match));
  order.querySelector("[value=date]").disabled = table.classList.contains("no-date");
  table.dir = word.lines.some((line) => RIGHT_TO_LEFT.test(line.match)) ? "rtl" : "ltr";
  form.addEventListener("input", show);
  form.addEventListener("submit", (event) => event.preventDefault());
  save.onclick = () => saveTable(wordsOf(word.name).join("-") || "word", SAVED, chosenLines().sort((a, b) => a.sense - b.sense));
  if (teach) {
    teach.onclick = saveCorrections;
    offerToSave();
  }
  show();
}

function lineRow(line, menu) {
  const cell = (name, text) => element("td", { className: name }, element("span", {}, text ?? ""));
  const cells = ["left", "match", "right", ...DETAILS].map((name) => cell(name, line[name]));
  const row = element("tr", { className: "line" }, ...cells, cell("confidence number", line.confidence?.toFixed(2)));
  if (menu) row.append(element("td", { className: "choice" }, menu));
  row.onclick = () => getSelection().isCollapsed && row.classList.toggle("whole");
  return row;
}

function saveTable(title, columns, lines) {
  const rows = [columns, ...lines.map((line) => columns.map((name) => spreadsheetCell(line[name])))];
  const text = "\ufeff" + rows.map((row) => row.join("\t") + "\n").join("");
  const href = URL.createObjectURL(new Blob([text], { type: "text/tab-separated-values" }));
  element("a", { href, download: `${title}.tsv` }).click();
  URL.revokeObjectURL(href);
}

/** As in `wsd-spark export`: an apostrophe keeps a spreadsheet from running text as a formula. */
function spreadsheetCell(value) {
  if (typeof value !== "string") return value ?? "";
  const text = /^\s*[=+@-]./s.test(value) ? `'${value}` : value;
  return /["\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
