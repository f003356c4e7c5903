// A document's proposals, and the labelled documents behind the one in focus.
import { categoryNames } from "./categories.js";
import { toggleAccepted, toggleRejected } from "./choices.js";
import { about, embedded } from "./data.js";
import { bar, byId, element, fill, tag } from "./dom.js";
import { ledger } from "./ledger.js";
import { reasonsIn } from "./reasons.js";
import { numberOf, titleOf } from "./text.js";
import { say } from "./words.js";

export const DIGITS = [..."1234567890"];

const examples = new Map(embedded("examples").map((example) => [example.doc_id, example]));

export function scoreText(score) {
  if (!about.gives_probabilities) return score.toFixed(2);
  return score < 0.005 ? "<1%" : `${Math.min(Math.round(100 * score), 99)}%`;
}

/** The proposals, and after them the categories that were added. */
export function candidatesOf(doc) {
  const { accepted, rejected } = ledger.of(doc);
  const listed = [about.none_of_these, ...doc.proposals.map(({ category }) => category)];
  const isAdded = (category) => !listed.includes(category);
  return [...doc.proposals, ...[...accepted, ...rejected].filter(isAdded).map((category) => ({ category }))];
}

export function showProposals(doc, inFocus, focusOn) {
  const candidates = candidatesOf(doc);
  const cards = candidates.map((candidate, index) => {
    const attributes = { role: "group", "aria-label": candidate.category, "aria-current": index === inFocus };
    return card(doc, candidate, index, { ...attributes, click: () => index === inFocus || focusOn(index) });
  });
  fill(byId("grounds"), cards, !cards.length && element("p.muted", {}, say("no_proposal")));
  showSimilar(candidates[inFocus]);
}

function card(doc, { category, score, keywords }, index, attributes) {
  const [isAccepted, isRejected] = ["accepted", "rejected"].map((list) => ledger.of(doc)[list].includes(category));
  const isProposed = doc.proposed.includes(category);
  const toggle = (name, tone, sign, isPressed, act) => {
    const label = say(name, { category });
    const state = { id: `${name}-${index}`, title: label, "aria-label": label, "aria-pressed": isPressed };
    return element(`button.${tone}`, { ...state, click: () => act(doc, category) }, sign);
  };
  const share = about.gives_probabilities ? score : score / doc.proposals[0]?.score;
  const figure = score === undefined ? say("added") : [bar("accent", share), element("span", {}, scoreText(score))];
  const header = element(
    "header",
    {},
    DIGITS[index] && element("kbd", {}, DIGITS[index]),
    element("span.code", {}, element("strong", {}, category), isProposed && tag("accent", say("proposed"))),
    element("span.score", {}, figure),
    toggle("accept", "good", "✓", isAccepted, toggleAccepted),
    toggle("reject", "bad", "✕", isRejected, toggleRejected),
  );
  const reasons = reasonsIn(keywords).map(({ keyword, amount }) => {
    const word = element(attributes["aria-current"] ? "mark.warn" : "span", {}, keyword);
    return element("span", {}, word, " ", element("small", {}, amount));
  });
  return element(
    `div.card${isAccepted ? ".good" : isRejected ? ".bad" : ""}`,
    attributes,
    header,
    doc.rejected_earlier?.includes(category) && element("p", {}, tag("bad", say("rejected_earlier"))),
    categoryNames.get(category) && element("p", {}, categoryNames.get(category)),
    reasons.length > 0 && element("p.keywords", {}, reasons),
  );
}

function showSimilar(candidate) {
  const similar = (candidate?.similar?.split(", ") ?? []).map((id) => examples.get(id)).filter(Boolean);
  byId("similar").hidden = !similar.length;
  if (!similar.length) return;
  const chip = (category) => {
    const named = [category, categoryNames.get(category)].filter(Boolean).join(" ");
    const tone = category === candidate.category ? "accent" : "plain";
    return element(`span.tag.clipped.${tone}`, { title: named }, named);
  };
  const entries = similar.map((example) => {
    const heading = element("p.clipped", {}, titleOf(example), " ", element("small.muted", {}, numberOf(example)));
    return element("div.example", {}, heading, element("p", {}, example.categories.map(chip)));
  });
  fill(byId("similar"), element("h3", {}, say("similar", candidate)), entries);
}
