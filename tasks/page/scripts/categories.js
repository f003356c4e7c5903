// The scheme's categories, and finding them by code or name.
import { about, embedded } from "./data.js";
import { ledger } from "./ledger.js";
import { searchPatterns } from "./matching.js";
import { tableWord } from "./words.js";

export const categoryNames = new Map(embedded("categories").map(({ category, title }) => [category, title]));

const NEW_CATEGORY = new RegExp(`^(?:${about.category_pattern})$`);

const plainCode = (text) => text.normalize("NFKC").toUpperCase().replace(/\s+/g, "");

/** The one whose code was typed, those whose code starts so, the other matches, and what was typed as a new one. */
export function findCategories(query, most) {
  const patterns = searchPatterns(query);
  const [asCode] = searchPatterns(plainCode(query));
  const [exact, starting, others] = [[], [], []];
  for (const [category, name] of [...coinedHere(), ...categoryNames]) {
    const found = asCode?.exec(category);
    if (found?.index === 0) (found[0] === category ? exact : starting).push(category);
    else if (others.length < most && patterns.every((pattern) => pattern.test(`${category} ${name ?? ""}`))) {
      others.push(category);
    }
  }
  const known = [...exact, ...starting, ...others].slice(0, most);
  const typed = about.is_own ? query.trim() : plainCode(query);
  const isNew = NEW_CATEGORY.test(typed) && !known.some((category) => plainCode(category) === plainCode(typed));
  return isNew ? [...new Set([...known, tableWord("new") + typed])] : known;
}

function coinedHere() {
  const accepted = new Set([...ledger.decisions.values()].flatMap((decision) => decision.accepted));
  accepted.delete(about.none_of_these);
  return [...accepted].filter((category) => !categoryNames.has(category)).map((category) => [category, null]);
}
