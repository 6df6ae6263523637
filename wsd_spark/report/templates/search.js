// The word search: the word itself comes first, then those that start with it, then those that hold it.

const MATCHES_SHOWN = 12;

function findWords(typed) {
  const exact = typed.trim().replace(/\s+/g, " "), wanted = folded(exact);
  const rank = ({ name, key }) => (name === exact ? 0 : key === wanted ? 1 : key.startsWith(wanted) ? 2 : 3);
  findWords.all ??= INDEX.words.map(([name, count, senses]) => ({ name, count, senses, key: folded(name) }));
  return findWords.all
    .filter(({ key }) => key.includes(wanted))
    .sort((a, b) => rank(a) - rank(b) || b.count - a.count);
}

function setUpSearch(form) {
  const input = form.querySelector("input"), panel = form.querySelector("#matches");
  const links = () => [...panel.querySelectorAll("a")];

  function showMatches() {
    const found = findWords(input.value), more = found.length - MATCHES_SHOWN;
    panel.querySelector("ul").replaceChildren(...found.slice(0, MATCHES_SHOWN).map(({ name, count, senses }) => {
      const about = count.toLocaleString("en") + (senses ? `, ${counted(senses, "sense")}` : "");
      const href = `#word=${encodeURIComponent(name)}`;
      return element("li", {}, element("a", { href }, element("bdi", {}, name), element("small", {}, about)));
    }));
    panel.hidden = !input.value.trim();
    panel.querySelector("p").textContent =
      !found.length ? "No such word in this report." : more > 0 ? `and ${more.toLocaleString("en")} more` : "";
  }

  function close() {
    input.value = "";
    panel.hidden = true;
  }

  input.addEventListener("input", showMatches);
  panel.addEventListener("click", close);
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
      input.focus();
    }
  });
}
