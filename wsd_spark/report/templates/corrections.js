// Lets a reader give lines another sense, and save them as a file for `wsd-spark curate teach`.

const NO_SENSE = "none", NEW_SENSE = "\n";
// Of all words, for as long as the page is open.
const corrections = new Map();

const lineKey = (word, line) => [word.name, line.left, line.match, line.right].join("\n");
const presentSense = (line) => String(line.sense || NO_SENSE);

/** A menu of the word's senses for one line. `changed` is called after a choice. */
function senseMenu(word, line, changed) {
  const menu = element("select", { ariaLabel: "Sense of this line" });
  const chosen = () => corrections.get(lineKey(word, line))?.sense ?? presentSense(line);

  function fill() {
    const titles = new Map([...word.senses.map(({ id, title }) => [String(id), `${id} ${title}`]), [NO_SENSE, "no sense"]]);
    for (const { word: name, sense } of corrections.values()) if (name === word.name && !titles.has(sense)) titles.set(sense, sense);
    titles.set(NEW_SENSE, "a new sense…");
    menu.replaceChildren(...[...titles].map(([value, title]) => element("option", { value }, title)));
    menu.value = chosen();
    menu.classList.toggle("corrected", chosen() !== presentSense(line));
  }

  menu.addEventListener("refill", fill);
  menu.onclick = (event) => event.stopPropagation();
  menu.onchange = () => {
    const sense = menu.value === NEW_SENSE ? prompt("Name of the new sense")?.trim() || chosen() : menu.value;
    const { left, match, right } = line, was = presentSense(line);
    if (sense === was) corrections.delete(lineKey(word, line));
    else corrections.set(lineKey(word, line), { word: word.name, sense, left, match, right, was });
    for (const other of document.querySelectorAll(".choice select")) other.dispatchEvent(new Event("refill"));
    changed();
  };
  fill();
  return menu;
}

function saveCorrections() {
  saveTable("corrections", ["word", "sense", "left", "match", "right", "was"], [...corrections.values()]);
}
