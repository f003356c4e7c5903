// The keyboard and the buttons run the same commands. One is {keys, run}, with `repeats` if a held key may repeat it.
import { byId } from "./dom.js";

/** The key that ends an IME's composition is the IME's own. Safari tells that only by the old code. */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

export function focusList() {
  byId("list").focus({ preventScroll: true });
}

export function listenFor(commands, afterwards) {
  const byKey = new Map(Object.values(commands).flatMap((command) => command.keys.map((key) => [key, command])));
  const run = (command, key) => {
    command.run(key);
    afterwards();
  };

  addEventListener("keydown", (event) => {
    const isTyping = event.target.matches("#search, #note");
    if (event.altKey || event.target.closest("dialog[open]") || (isTyping && isComposing(event))) return;
    const name = keyName(event);
    const command = (isTyping ? name === "Ctrl+S" : !isNeededBy(event.target, name)) && byKey.get(name);
    if (name === "Escape" || (isTyping && (name === "Enter" || name === "ArrowDown"))) {
      event.preventDefault();
      focusList();
    } else if (command) {
      event.preventDefault();
      if (command.repeats || !event.repeat) run(command, name);
    }
  });

  // After a click, Enter should go on to the next document rather than press that button again.
  addEventListener("click", ({ target, detail }) => detail && target.closest("button") && focusList(), true);
  for (const button of document.querySelectorAll("[data-command]")) {
    button.addEventListener("click", () => run(commands[button.dataset.command]));
  }
}

/** A letter is taken as the layout has it. With an IME on, `key` is "Process" or a kana, so the key's place counts. */
function keyName({ key, code, ctrlKey, metaKey, shiftKey }) {
  const place = code.replace(/^(Key|Digit|Numpad)/, "");
  const isNamed = key.length > 1 && !["Process", "Unidentified"].includes(key);
  const name = isNamed ? key : /^[a-z/]$/i.test(key) ? key.toUpperCase() : place;
  const isControlled = ctrlKey || metaKey;
  return `${isControlled ? "Ctrl+" : ""}${shiftKey && (isControlled || /^\d$/.test(name)) ? "Shift+" : ""}${name}`;
}

function isNeededBy(control, name) {
  if (control.matches("select")) return /^(Arrow|Enter|Space)/.test(name);
  if (control.matches("#text:focus-visible")) return /^(ArrowUp|ArrowDown|Home|End)/.test(name);
  return control.matches("button, input") && /^(Enter|Space)/.test(name);
}
