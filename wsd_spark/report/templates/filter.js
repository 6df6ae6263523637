// Finds words in a line: whole words in order, without case or accents. A * stands for any letters.

const UNSPACED = String.raw`\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}`;
const wordPattern = (more) => new RegExp(String.raw`[${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}${more}])+`, "gu");
const WORD = wordPattern(""), TYPED_WORD = wordPattern("*");

/** A function from a text to the ranges of characters that match, or null if nothing was typed. */
function wordFinder(typed) {
  const wanted = (typed.match(TYPED_WORD) ?? []).map((word) => new RegExp(`^${folded(word).replace(/[^\p{L}\p{M}\p{N}*]/gu, ".").replace(/\*+/g, ".*")}$`, "u"));
  if (!wanted.length) return null;
  return (text) => {
    const words = [...text.matchAll(WORD)], keys = words.map(([word]) => folded(word));
    return words.flatMap((first, place) => {
      const last = words[place + wanted.length - 1];
      return last && wanted.every((word, step) => word.test(keys[place + step])) ? [[first.index, last.index + last[0].length]] : [];
    });
  };
}

/** `text` as strings and <mark>s. It starts at `offset` in the text that `ranges` are about. */
function highlighted(text, offset, ranges) {
  const pieces = [];
  let done = 0;
  for (const range of ranges) {
    const [start, end] = range.map((edge) => Math.min(Math.max(edge - offset, done), text.length));
    if (start < end) pieces.push(text.slice(done, start), element("mark", {}, text.slice(start, (done = end))));
  }
  return [...pieces, text.slice(done)];
}
