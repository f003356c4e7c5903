// Finding words in text of any width and case. The patterns bend to the text, so that it never has to be normalised.
import { about } from "./data.js";
import { element } from "./dom.js";

const LATIN = "[a-zａ-ｚ]";
const ENDING = new RegExp(`(?<=[^${about.endings}])[${about.endings}]+$`);

/** For each character, its spelling in the other width: Ａ for A, and ｶﾞ for ガ. */
const otherWidth = new Map();
for (let code = 0xff01; code <= 0xff9d; code++) {
  for (const voicing of ["", "ﾞ", "ﾟ"]) {
    const spelling = String.fromCharCode(code) + voicing;
    otherWidth.set(spelling.normalize("NFKC"), spelling);
  }
}

const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

function anyWidth(word) {
  const characters = [...word.normalize("NFKC")].map((character) => {
    if (character === " ") return "\\s+";
    return otherWidth.has(character) ? `(?:${escaped(character)}|${otherWidth.get(character)})` : character;
  });
  return characters.join("");
}

/** One pattern for each word typed. Its second form is for signs such as ℃, which normalise to several characters. */
export function searchPatterns(query) {
  const typed = query.split(/\s+/).filter(Boolean);
  return typed.map((word) => new RegExp(`${anyWidth(word)}|${escaped(word)}`, "i"));
}

/** A keyword is in its dictionary form, so 備える has to find 備え, and センサー部 センサ部. But led is not in "called". */
export function keywordPattern(keyword) {
  const stem = keyword.replace(ENDING, "");
  const ending = [...keyword.slice(stem.length)].reduceRight((rest, last) => `(?:${anyWidth(last)}${rest})?`, "");
  const before = /^[a-z]/i.test(keyword) ? `(?<!${LATIN})` : "";
  const after = /[a-z]$/i.test(keyword) ? `(?:e?s)?(?!${LATIN})` : "";
  const spelling = stem.split("ー").map(anyWidth).join("[ーｰ]?");
  return new RegExp(before + spelling + ending + after, "i");
}

/** The text as strings and <mark>s. Where two of the `marks`, each {pattern, tone}, overlap, the first is seen. */
export function marked(text, marks) {
  const tones = new Array(text.length);
  for (const { pattern, tone } of marks.toReversed()) {
    for (const found of text.matchAll(new RegExp(pattern, "gi"))) {
      tones.fill(tone, found.index, found.index + found[0].length);
    }
  }
  const pieces = [];
  for (let start = 0, end = 1; end <= text.length; end++) {
    if (end < text.length && tones[end] === tones[start]) continue;
    const piece = text.slice(start, end);
    pieces.push(tones[start] ? element(`mark.${tones[start]}`, {}, piece) : piece);
    start = end;
  }
  return pieces;
}
