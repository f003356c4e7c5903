// What accepting and rejecting categories does to a document's decision. To have no category is to have 対象外, alone.
import { categoryNames } from "./categories.js";
import { about } from "./data.js";
import { amend, isDecided, ledger, stillProposed } from "./ledger.js";

const without = (categories, ...unwanted) => categories.filter((category) => !unwanted.includes(category));

export function accept(doc, category) {
  const { accepted, rejected } = ledger.of(doc);
  const others = category === about.none_of_these ? [] : without(accepted, category, about.none_of_these);
  amend(doc, { accepted: [...others, category], rejected: without(rejected, category) });
}

export function toggleAccepted(doc, category) {
  const { accepted } = ledger.of(doc);
  if (accepted.includes(category)) amend(doc, { accepted: without(accepted, category) });
  else accept(doc, category);
}

/** To reject a new category is to drop it. */
export function toggleRejected(doc, category) {
  const { accepted, rejected } = ledger.of(doc);
  const isRejected = !rejected.includes(category) && categoryNames.has(category);
  amend(doc, {
    accepted: without(accepted, category),
    rejected: isRejected ? [...rejected, category] : without(rejected, category),
  });
}

/** What Enter would accept. */
export const standingProposals = (doc) => stillProposed({ ...ledger.of(doc), proposed: doc.proposed });

/** On this page, or in a file that the lake has taken in. */
export const hasCategories = (doc) => isDecided(ledger.of(doc)) || doc.earlier?.length > 0;

export function confirmProposed(doc) {
  if (!hasCategories(doc)) amend(doc, { accepted: standingProposals(doc) });
  return true;
}

export function giveNoCategory(doc) {
  accept(doc, about.none_of_these);
  return true;
}
