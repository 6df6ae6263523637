// The word search: the word itself comes first, then those that start with it, then those that hold it.

const MATCHES_SHOWN = 12, NEAR_WORDS_SHOWN = 6;
const ALL_WORDS = INDEX.words.map(([name, count, senses]) => ({ name, count, senses, key: folded(name) }));
const withoutPartOfSpeech = (key) => key.replace(/[._-][a-z]$/, "");

function findWords(typed) {
  const exact = typed.trim().replace(/\s+/g, " "), wanted = folded(exact);
  const rank = ({ name, key }) => (name === exact ? 0 : key === wanted ? 1 : key.startsWith(wanted) ? 2 : 3);
  return ALL_WORDS
    .filter(({ key }) => key.includes(wanted))
    .sort((a, b) => rank(a) - rank(b) || b.count - a.count);
}

/** The word that a link means: as it is typed, or the only one that differs in case or by an ending like -v. */
function meantWord(typed) {
  if (NUMBER_OF.has(typed)) return typed;
  if (NUMBER_OF.has(typed.toLowerCase())) return typed.toLowerCase();
  const found = ALL_WORDS.filter(({ key }) => [key, withoutPartOfSpeech(key)].includes(folded(typed)));
  return found.length === 1 ? found[0].name : typed;
}

/** Those spelled nearly like what was typed, or like one of its words. */
function nearWords(typed) {
  const wanted = withoutPartOfSpeech(folded(typed.trim())), parts = [wanted, ...wanted.split(/\s+/)];
  const slips = (part, key) => (Math.abs(part.length - key.length) > 2 ? 1 : editDistance(part, key) / Math.max(3, part.length, key.length));
  return ALL_WORDS
    .map((word) => ({ ...word, distance: Math.min(...parts.map((part) => slips(part, withoutPartOfSpeech(word.key)))) }))
    .filter(({ distance }) => distance <= 1 / 3)
    .sort((a, b) => a.distance - b.distance || b.count - a.count)
    .slice(0, NEAR_WORDS_SHOWN);
}

/** Two swapped letters count as one edit. */
function editDistance(a, b) {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= a.length; i++) {
    rows.push([i]);
    for (let j = 1; j <= b.length; j++) {
      const swap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? rows[i - 2][j - 2] + 1 : Infinity;
      rows[i][j] = Math.min(rows[i - 1][j] + 1, rows[i][j - 1] + 1, rows[i - 1][j - 1] + (a[i - 1] !== b[j - 1]), swap);
    }
  }
  return rows[a.length][b.length];
}

function wordLink({ name, count, senses }) {
  const about = count.toLocaleString("en") + (senses ? `, ${counted(senses, "sense")}` : "");
  return element("a", { href: `#word=${encodeURIComponent(name)}` }, element("bdi", {}, name), " ", element("small", {}, about));
}

function howToAdd(typed) {
  if (!INDEX.folder) return []; // a report of instances has no store
  const adding = ALL_WORDS.some(({ senses }) => senses) ? ["--add"] : [];
  const command = `${shellCommand("induce", "STORE", ...adding, "--targets", typed.trim())} && ${shellCommand("report", "STORE")}`;
  return ["To add it, run ", element("code", {}, command)];
}

function setUpSearch(form) {
  const input = form.querySelector("input"), panel = form.querySelector("#matches");
  const links = () => [...panel.querySelectorAll("a")];

  function showMatches() {
    const typed = input.value.trim(), found = findWords(typed), more = found.length - MATCHES_SHOWN;
    const shown = found.length ? found.slice(0, MATCHES_SHOWN) : nearWords(typed);
    panel.querySelector("ul").replaceChildren(...shown.map((word) => element("li", {}, wordLink(word))));
    panel.hidden = !typed;
    const absent = [`“${typed}” is not in this report${shown.length ? "; those are the nearest" : ""}. `, ...howToAdd(typed)];
    panel.querySelector("p").replaceChildren(...(!found.length ? absent : more > 0 ? [`and ${more.toLocaleString("en")} more`] : []));
  }

  function close() {
    input.value = "";
    panel.hidden = true;
  }

  input.addEventListener("input", showMatches);
  panel.querySelector("ul").addEventListener("click", close);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!panel.hidden) links()[0]?.click();
  });
  form.addEventListener("keydown", (event) => {
    const stops = [input, ...links()], step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      stops[stops.indexOf(document.activeElement) + step]?.focus();
    } else if (event.key === "Escape") {
      close();
      input.focus();
    }
  });
  for (const type of ["focusin", "pointerdown"]) {
    document.addEventListener(type, (event) => {
      panel.hidden = !form.contains(event.target) || !input.value.trim();
    });
  }
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && !event.target.matches("input, select")) {
      event.preventDefault();
      input.focus({ preventScroll: true });
    }
  });
}
