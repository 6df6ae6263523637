// Loads a word's data, and the plotting library, when first needed. Only scripts load from disk.

const NUMBER_OF = new Map(INDEX.words.map(([name], number) => [name, number]));
const receivedWords = new Map();
const loadingScripts = new Map();

/** Every script of words calls this, with deflated JSON in Base64. */
function receiveWords(script, packed) {
  receivedWords.set(script, packed);
}

function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

function loadScript(name) {
  if (!loadingScripts.has(name)) {
    const script = element("script", { src: `${INDEX.folder}/${name}` });
    loadingScripts.set(name, new Promise((resolve, reject) => {
      script.onload = resolve;
      script.onerror = () => {
        loadingScripts.delete(name);
        reject(new Error(`The file ${INDEX.folder}/${name} is missing. Reload this page; if it was copied, `
          + "copy that folder with it."));
      };
    }));
    document.head.append(script);
  }
  return loadingScripts.get(name);
}

async function loadWord(name) {
  const number = NUMBER_OF.get(name);
  if (number === undefined) throw new Error(`“${name}” is not among the words of this report.`);
  const script = Math.floor(number / INDEX.wordsPerScript);
  if (!receivedWords.has(script)) await loadScript(`words-${script}.js`);
  const word = (await unpack(receivedWords.get(script)))[number % INDEX.wordsPerScript];
  const rows = (table) => table.sense.map((_, row) => Object.fromEntries(Object.entries(table).map(([column, values]) => [column, values[row]])));
  return { ...word, lines: rows(word.lines), further: rows(word.further) };
}

async function loadPlotting() {
  if (!window.Plotly) await loadScript("plotly.js");
}

/** The one way in which text enters the page from here: strings among `children` stay text. */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Text as it is searched: without case and accents. */
function folded(text) {
  return text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().replaceAll("ß", "ss").replaceAll("ς", "σ");
}

function shellCommand(...words) {
  const quoted = (word) => (/^[\p{L}\p{M}\p{N}.,_-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  return ["wsd-spark", ...words].map(quoted).join(" ");
}

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
