// The review of a classification.
import { categoryNames } from "./categories.js";
import {
  accept,
  confirmProposed,
  giveNoCategory,
  hasCategories,
  standingProposals,
  toggleAccepted,
  toggleRejected,
} from "./choices.js";
import { about } from "./data.js";
import { byId, clamp } from "./dom.js";
import { ledger } from "./ledger.js";
import { pickCategory } from "./picker.js";
import { candidatesOf, DIGITS, scoreText, showProposals } from "./proposals.js";
import { marksFor } from "./reasons.js";
import { review } from "./review.js";
import { say } from "./words.js";

let focus = { doc: null, index: 0 };
const focusIn = (doc) => (focus.doc === doc ? clamp(focus.index, 0, candidatesOf(doc).length - 1) : 0);

function focusOn(doc, index) {
  focus = { doc, index };
  screen.draw();
  byId("grounds").children[focusIn(doc)]?.scrollIntoView({ block: "nearest" });
}

/** A command on one candidate: that of the digit pressed, or else that in focus. */
const onCandidate = (act, ...keys) => ({
  keys,
  run(doc, key) {
    const index = DIGITS.includes(key.at(-1)) ? DIGITS.indexOf(key.at(-1)) : focusIn(doc);
    const candidate = candidatesOf(doc)[index];
    if (!candidate) return;
    act(doc, candidate.category);
    focusOn(doc, index);
  },
});

function add(doc) {
  pickCategory((category) => {
    accept(doc, category);
    const index = candidatesOf(doc).findIndex((candidate) => candidate.category === category);
    focusOn(doc, index);
  });
}

function standing(doc) {
  const { accepted, rejected } = ledger.of(doc);
  if (hasCategories(doc)) {
    const chosen = accepted.length ? accepted : doc.earlier;
    const brief = `✓ ${chosen[0] === about.none_of_these ? say("no_category") : chosen.join("; ")}`;
    return { tone: "good", brief, full: accepted.length ? brief : say("judged_earlier", { judgement: brief }) };
  }
  const first = doc.proposals.find(({ category }) => !rejected.includes(category));
  const categories = standingProposals(doc).join("; ");
  return {
    tone: "plain",
    brief: first ? `${first.category} · ${scoreText(first.score)}` : "—",
    full: categories ? say("enter_accepts", { categories }) : say("undecided"),
  };
}

/** A document with a note has no proposal, or one that its probability cannot vouch for. */
const certainty = (doc) => (doc.proposals[0]?.score ?? 0) - (doc.note ? 1 : 0);

const screen = review({
  orders: {
    least_certain: certainty,
    most_certain: (doc) => -certainty(doc),
    as_given: () => 0,
    by_category: (doc) => doc.proposed[0] ?? "",
  },
  isSettled: hasCategories,
  standing,
  searchable: (doc) => [...doc.proposed, ...ledger.of(doc).accepted].flatMap((code) => [code, categoryNames.get(code)]),
  show(doc) {
    showProposals(doc, focusIn(doc), (index) => focusOn(doc, index));
    const others = doc.proposals.flatMap(({ keywords }) => marksFor(keywords, "plain"));
    return { marks: [...marksFor(doc.proposals[focusIn(doc)]?.keywords, "warn"), ...others] };
  },
  commands: {
    confirm: { keys: ["Enter"], run: confirmProposed },
    accept: onCandidate(toggleAccepted, "Space", ...DIGITS),
    reject: onCandidate(toggleRejected, "X", ...DIGITS.map((digit) => `Shift+${digit}`)),
    add: { keys: ["A"], run: add },
    no_category: { keys: ["N"], run: giveNoCategory },
    next_proposal: { keys: ["ArrowRight"], repeats: true, run: (doc) => focusOn(doc, focusIn(doc) + 1) },
    previous_proposal: { keys: ["ArrowLeft"], repeats: true, run: (doc) => focusOn(doc, focusIn(doc) - 1) },
  },
});
