// A document's heading and text, with its keywords marked.
import { byId, element, fill, tag } from "./dom.js";
import { marked } from "./matching.js";
import { say, sayNote } from "./words.js";

export const numberOf = (doc) => doc.source_id ?? doc.place ?? doc.doc_id;
export const titleOf = (doc) => doc.title ?? doc.abstract?.slice(0, 60) ?? say("untitled");

export function showText(doc, marks, tags) {
  const numbers = element("span.muted", {}, [numberOf(doc), doc.other_numbers].filter(Boolean).join(", "));
  fill(
    byId("heading"),
    element("p", {}, numbers, tags, doc.note && tag("warn", sayNote(doc.note))),
    element("h2", {}, doc.title ? marked(doc.title, marks) : say("untitled")),
  );

  const part = (name, paragraphs) =>
    paragraphs.length > 0 && [
      element("h3", {}, say(name)),
      paragraphs.map((paragraph) => element("p", {}, marked(paragraph, marks))),
    ];
  const sections = (text) => text?.split(/(?<=[。.])\s*(?=【)/) ?? [];
  const numbered = (claim, index) => (claim.startsWith("【") ? claim : `${index + 1}. ${claim}`);
  fill(
    byId("text"),
    part("abstract", sections(doc.abstract)),
    part("technical_field", sections(doc.technical_field)),
    part("claims", doc.claims?.map(numbered) ?? []),
    doc.claims_left_out > 0 && element("p.muted", {}, say("claims_left_out", { count: doc.claims_left_out })),
  );
}
