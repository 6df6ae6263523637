// The concordance: each sense's lines, aligned on the word, in the order that the reader asks for.
// The address holds the view: the values of the controls that VIEW names.

const LINES_AT_FIRST = 18, LEAST_OF_A_SENSE = 5;
const VIEW = { order: "typical", filter: "", sense: "", gold: "" };
const DISAGREEING = "\n";
const DETAILS = ["source", "date", "document"];
const SAVED = ["sense", "confidence", "left", "match", "right", ...DETAILS];
const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Syriac}\p{Script=Thaana}]/u;

const collator = new Intl.Collator(undefined, { sensitivity: "base" });
const wordsOf = (text) => text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
const textOf = (line) => line.left + line.match + line.right;
const byText = (key) => (a, b) => collator.compare(key(a), key(b));
const ORDERS = {
  typical: (a, b) => b.confidence - a.confidence,
  doubtful: (a, b) => a.confidence - b.confidence,
  left: byText((line) => wordsOf(line.left).reverse().join(" ")),
  right: byText((line) => wordsOf(line.right).join(" ")),
  date: byText((line) => line.date ?? "9999"),
};

/** Returns a function that shows the view of an address. */
function setUpConcordance(section, word) {
  const form = section.querySelector("form"), table = section.querySelector("table");
  const { order, filter, sense, gold, whole, save, correct, teach } = form.elements;
  const controls = Object.keys(VIEW).map((name) => form.elements[name]).filter(Boolean), opened = new Set();
  let find = null;

  function isOfChosenSenses(line) {
    if (sense.value && line.sense !== +sense.value) return false;
    if (!gold?.value) return true;
    return gold.value === DISAGREEING ? line.source && line.source !== word.gold[line.sense] : line.source === gold.value;
  }

  function chosenLines() {
    const shows = (line) => find(textOf(line)).length || line.collocate === filter.value;
    const lines = find ? [...word.lines, ...word.further].filter(shows) : word.lines;
    const distinct = new Map(lines.map((line, place) => [word.further.length ? textOf(line) : place, line]));
    return [...distinct.values()].filter(isOfChosenSenses).sort(ORDERS[order.value]);
  }

  function showSense(body, lines) {
    const atFirst = Math.max(LEAST_OF_A_SENSE, Math.floor(LINES_AT_FIRST / (sense.value ? 1 : table.tBodies.length)));
    const shown = opened.has(body) ? lines : lines.slice(0, atFirst);
    const row = (line) => lineRow(line, find?.(textOf(line)) ?? [], correct?.checked && senseMenu(word, line, offerToSave));
    body.replaceChildren(body.rows[0], ...shown.map(row));
    body.hidden = !lines.length;
    if (lines.length <= atFirst) return;
    const label = opened.has(body) ? "Show fewer" : `Show all ${lines.length} lines`;
    const button = element("button", { type: "button", className: "more" }, label);
    button.onclick = () => {
      if (!opened.delete(body)) opened.add(body);
      showSense(body, lines);
      (opened.has(body) ? Object.assign(body.rows[atFirst + 1], { tabIndex: -1 }) : body.querySelector(".more")).focus();
    };
    body.append(element("tr", { className: "last" }, element("td", { colSpan: 7 }, button)));
  }

  function offerToSave() {
    teach.hidden = !corrections.size;
    teach.textContent = `Save ${counted(corrections.size, "correction")}`;
  }

  function show() {
    find = wordFinder(filter.value);
    const lines = chosenLines(), total = word.senses.find(({ id }) => id === +sense.value)?.count ?? word.count;
    for (const body of table.tBodies) showSense(body, lines.filter((line) => line.sense === +body.dataset.sense));
    const isNarrowed = find || gold?.value, size = word.lines.filter((line) => !sense.value || line.sense === +sense.value).length;
    const all = counted(total, "occurrence"), sample = size < total ? ` in a sample of the ${all}` : "";
    form.querySelector("[role=status]").textContent = counted(lines.length, "line") + (isNarrowed ? sample : sample && ` of ${all}`);
    section.querySelector("code")?.replaceChildren(concordanceCommand(word, sense.value, filter.value));
    table.classList.toggle("whole", whole.checked);
    table.classList.toggle("correcting", Boolean(correct?.checked));
  }

  function showView(address) {
    for (const control of controls) {
      control.value = address.get(control.name) ?? VIEW[control.name];
      if (control.selectedIndex < 0) control.value = VIEW[control.name];
    }
    whole.checked = address.has("whole");
    show();
  }

  for (const name of DETAILS) table.classList.toggle(`no-${name}`, !word.lines.some((line) => line[name]));
  table.classList.toggle("headless", !word.lines.some((line) => line.match));
  order.querySelector("[value=date]").disabled = table.classList.contains("no-date");
  table.dir = word.lines.some((line) => RIGHT_TO_LEFT.test(line.match)) ? "rtl" : "ltr";
  form.addEventListener("input", () => {
    const changed = controls.filter(({ name, value }) => value !== VIEW[name]).map(({ name, value }) => [name, value]);
    replaceAddress([["word", word.name], ...changed, ...(whole.checked ? [["whole", "1"]] : [])]);
    show();
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  save.onclick = () => {
    const lines = chosenLines().sort((a, b) => a.sense - b.sense).map((line) => ({ ...line, gold: line.source }));
    saveTable(wordsOf(word.name).join("-") || "word", SAVED.map((name) => (gold && name === "source" ? "gold" : name)), lines);
  };
  if (teach) {
    teach.onclick = saveCorrections;
    offerToSave();
  }
  return showView;
}

/** The command that gives all the lines of a view. */
function concordanceCommand(word, sense, typed) {
  const near = (typed.match(TYPED_WORD) ?? []).filter((other) => folded(other) !== folded(word.name));
  const isPhrase = near.length < (typed.match(TYPED_WORD) ?? []).length;
  const flags = [...(sense ? ["--sense", +sense ? sense : "none"] : []), ...(near.length && !isPhrase ? ["--near", near.join(",")] : [])];
  return shellCommand("concordance", "STORE", isPhrase ? typed.trim() : word.name, ...flags, "--to", "lines.csv");
}

function lineRow(line, ranges, menu) {
  const cell = (name, ...content) => element("td", { className: name }, element("span", {}, ...content));
  const offsets = { left: 0, match: line.left.length, right: line.left.length + line.match.length };
  const text = Object.entries(offsets).map(([name, offset]) => cell(name, ...highlighted(line[name], offset, ranges)));
  const details = DETAILS.map((name) => cell(name, line[name] ?? ""));
  const row = element("tr", { className: "line" }, ...text, ...details, cell("confidence number", line.confidence?.toFixed(2) ?? ""));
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
