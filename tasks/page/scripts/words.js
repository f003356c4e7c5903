// The page's words, in the language of the moment.
import { about } from "./data.js";
import { settings } from "./settings.js";

export function say(key, values = {}) {
  return about.words[settings.language][key].replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString("en"));
}

/** A heading or a word of the table of decisions. */
export const tableWord = (key) => about.table_words[settings.language][key];

export const sayNote = (note) => about.notes[settings.language][note];

export function translate() {
  document.documentElement.lang = settings.language;
  for (const holder of document.querySelectorAll("[data-word]")) holder.textContent = say(holder.dataset.word);
  for (const control of document.querySelectorAll("[data-label]")) {
    control.ariaLabel = say(control.dataset.label);
    if ("placeholder" in control) control.placeholder = control.ariaLabel;
  }
}
