// Splits source code into lines of tokens, well enough to colour Python and the C family.

/** @typedef {{text: string, kind: string}} Token */

const KEYWORDS = new Set(
  `and as assert async await break case catch class const continue def default defer del do elif else
  enum except extern False false finally fn for from func function global go goto if impl import in is
  lambda let loop mut namespace new nil None nonlocal not null or package pass pub raise return static
  struct switch throw True true try typedef use var void while with yield`.split(/\s+/),
);

// Every alternative may end with the line or the file, so none is ever tried twice.
const SHORT_STRING = /"(?:[^"\\\n]|\\[^])*"?/.source;
const WORD = /(?<number>\d[\w.]*)|(?<word>\w+)/.source;
const PYTHON_TOKENS = new RegExp(
  `(?<comment>#.*)|(?<string>"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|${SHORT_STRING}|${SHORT_STRING.replaceAll('"', "'")})|${WORD}`,
  "g",
);
const C_TOKENS = new RegExp(
  `(?<comment>//.*|/\\*[^]*?(?:\\*/|$))|(?<string>${SHORT_STRING}|'\\\\?.'|\`[^\`]*\`?)|${WORD}`,
  "g",
);

/** @param {string} path @param {string} source @returns {Token[][]} */
export function tokenizeSource(path, source) {
  const code = source
    .replace(/^\ufeff/, "")
    .replace(/\r\n?/g, "\n")
    .replace(/\n$/, "");
  const hasHashComments =
    /\.(py\w?|px[di]|rb|p[lm]|jl|R|exs?)$/.test(path) || code.startsWith("#!");
  /** @type {Token[][]} */
  const lines = [[]];
  /** @param {string} span @param {string} kind */
  const add = (span, kind) =>
    span.split("\n").forEach((text, index) => {
      if (index) lines.push([]);
      if (text) lines[lines.length - 1].push({ text, kind });
    });
  let done = 0;
  for (const { 0: text, index, groups = {} } of code.matchAll(
    hasHashComments ? PYTHON_TOKENS : C_TOKENS,
  )) {
    const kind = ["comment", "string", "number"].find((name) => groups[name]);
    if (!kind && !KEYWORDS.has(text)) continue;
    add(code.slice(done, index), "");
    add(text, kind ?? "keyword");
    done = index + text.length;
  }
  add(code.slice(done), "");
  return lines;
}
