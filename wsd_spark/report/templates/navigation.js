// Shows the page that the address names: the start page, or #word=WORD.

const startPage = document.querySelector("#start"), wordPage = document.querySelector("#word");
let visits = 0;

async function showWord(name, isCurrent) {
  const word = await loadWord(name);
  if (!isCurrent()) return;
  for (const box of wordPage.querySelectorAll(".chart")) window.Plotly?.purge(box);
  wordPage.innerHTML = word.html; // rendered by the template engine, which escapes all text
  const concordance = wordPage.querySelector("#concordance"), boxes = wordPage.querySelectorAll(".chart");
  if (concordance) setUpConcordance(concordance, word);
  turnTo(wordPage, `${name} · Word senses`);
  if (boxes.length) await loadPlotting();
  for (const box of boxes) if (isCurrent()) await CHARTS[box.dataset.chart](box, word);
}

function turnTo(page, title) {
  for (const other of [startPage, wordPage]) other.hidden = other !== page;
  document.title = title;
  if (visits > 1) page.querySelector("h1").focus({ preventScroll: true });
  if (page === wordPage) scrollTo(0, 0);
}

async function navigate() {
  const visit = ++visits, isCurrent = () => visit === visits;
  const name = new URLSearchParams(location.hash.slice(1)).get("word");
  try {
    if (name === null) turnTo(startPage, "Word senses");
    else await showWord(name, isCurrent);
  } catch (error) {
    if (!isCurrent()) return;
    const heading = element("h1", { tabIndex: -1 }, name);
    wordPage.replaceChildren(heading, element("p", { className: "fault", role: "alert" }, error.message));
    turnTo(wordPage, "Word senses");
  }
  if (isCurrent()) document.body.dataset.shown = location.hash;
}

if (INDEX.words.length) setUpSearch(document.querySelector("#search"));
addEventListener("hashchange", navigate);
addEventListener("DOMContentLoaded", navigate);
