// Shows the page that the address names: the start page, or #word=WORD with the view of its concordance.

const startPage = document.querySelector("#start"), wordPage = document.querySelector("#word");
const loadingNote = document.querySelector("#loading");
let visits = 0, onScreen = {};

/** For a change that needs no step of its own in the history. */
function replaceAddress(entries) {
  history.replaceState(null, "", `#${entries.map(([key, value]) => `${key}=${encodeURIComponent(value)}`).join("&")}`);
  document.body.dataset.shown = location.hash;
}

async function showWord(typed, address, isCurrent) {
  const name = meantWord(typed);
  if (onScreen.name !== name) {
    Object.assign(loadingNote, { hidden: false, textContent: `Loading ${name}…` });
    const word = await loadWord(name);
    if (!isCurrent()) return;
    for (const box of wordPage.querySelectorAll(".chart")) window.Plotly?.purge(box);
    wordPage.innerHTML = word.html; // rendered by the template engine, which escapes all text
    const concordance = wordPage.querySelector("#concordance");
    turnTo(wordPage, `${name} · Word senses`);
    onScreen = { name, showView: concordance && setUpConcordance(concordance, word), drawing: drawCharts(word) };
  }
  loadingNote.hidden = true;
  onScreen.showView?.(address);
  if (onScreen.showView && address.size > 1) {
    wordPage.querySelector("#concordance h2").focus({ preventScroll: true });
    wordPage.querySelector("#concordance").scrollIntoView();
  }
  await onScreen.drawing;
}

/** A chart that cannot be drawn says so, and the rest of the page stays. */
async function drawCharts(word) {
  await Promise.all([...wordPage.querySelectorAll(".chart")].map(async (box) => {
    try {
      await loadPlotting();
      if (box.isConnected) await CHARTS[box.dataset.chart](box, word);
    } catch (error) {
      box.replaceWith(element("p", { className: "fault" }, `This chart cannot be drawn. ${error.message}`));
    }
  }));
}

function turnTo(page, title) {
  for (const other of [startPage, wordPage]) other.hidden = other !== page;
  loadingNote.hidden = true;
  onScreen = {};
  document.title = title;
  if (visits > 1) page.querySelector("h1").focus({ preventScroll: true });
  if (page === wordPage) scrollTo(0, 0);
}

async function navigate() {
  const visit = ++visits, isCurrent = () => visit === visits;
  const address = new URLSearchParams(location.hash.slice(1)), name = address.get("word");
  try {
    if (name === null) turnTo(startPage, "Word senses");
    else await showWord(name, address, isCurrent);
  } catch (error) {
    if (!isCurrent()) return;
    const heading = element("h1", { tabIndex: -1 }, name), fault = element("p", { className: "fault", role: "alert" }, error.message);
    const near = element("ul", { className: "cloud" }, ...nearWords(name).map((word) => element("li", {}, wordLink(word))));
    wordPage.replaceChildren(heading, fault, ...(NUMBER_OF.has(meantWord(name)) ? [] : [near, element("p", {}, ...howToAdd(name))]));
    turnTo(wordPage, "Word senses");
  }
  if (isCurrent()) document.body.dataset.shown = location.hash;
}

if (INDEX.words.length) setUpSearch(document.querySelector("#search"));
wordPage.addEventListener("click", (event) => {
  if (event.target.closest("a")?.hash === location.hash) navigate(); // the address does not change
});
addEventListener("hashchange", navigate);
addEventListener("DOMContentLoaded", navigate);
