// The keywords behind a score, from a result's cell such as "車間 +2.59, (applicant) +0.66".
import { keywordPattern } from "./matching.js";
import { say } from "./words.js";

export function reasonsIn(cell) {
  return [...(cell ?? "").matchAll(/(.+?) ([+-]\d+\.\d+)(?:, |$)/g)].map(([, keyword, amount]) => ({
    keyword: keyword === "(applicant)" ? say("applicant") : keyword,
    amount,
  }));
}

export function marksFor(cell, tone) {
  return reasonsIn(cell).map(({ keyword }) => ({ pattern: keywordPattern(keyword), tone }));
}
