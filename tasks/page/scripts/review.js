// Starts the page, for a scheme or a filter. What differs between them is the `subject`:
//   orders            {name: key to sort by}, the first being the usual one
//   restrictions      {id of a checkbox: {key, allows(doc)}}
//   isSettled(doc)    whether it counts as decided
//   standing(doc)     {tone, brief, full}: where it stands, for the list and for the panel
//   searchable(doc)   strings that a search looks in, besides the text
//   show(doc)         draws the grounds for a decision, and returns the {marks, tags} for the text
//   commands          {name: {keys, run(doc, key)}}, where `run` returns true to go on to the next document
import { browse } from "./browsing.js";
import { byId } from "./dom.js";
import { focusList, listenFor } from "./keys.js";
import { amend, canUndo, ledger, UNDECIDED, undo, whenDecisionsChange } from "./ledger.js";
import { askToSave } from "./saving.js";
import { Screen } from "./screen.js";
import { remember, settings } from "./settings.js";
import { translate } from "./words.js";

export function review(subject) {
  const redraw = () => screen.redraw();
  const { queue, commands } = browse(subject, redraw);
  const screen = new Screen(subject, queue);

  const editNote = () => {
    screen.draw(); // or quick typing could add to the last document's note
    byId("note").focus();
  };
  const onDocument = {
    ...subject.commands,
    clear: { keys: ["C", "Delete"], run: (doc) => amend(doc, UNDECIDED) },
    note: { keys: ["M"], run: editNote },
  };
  for (const [name, { run, ...command }] of Object.entries(onDocument)) {
    commands[name] = { ...command, run: (key) => queue.current && run(queue.current, key) && queue.move(1) };
  }
  Object.assign(commands, {
    scroll: { keys: ["PageUp", "PageDown"], repeats: true, run: scrollText },
    undo: { keys: ["U", "Ctrl+Z"], run: () => canUndo() && queue.open(undo()) },
    save: { keys: ["S", "Ctrl+S"], run: () => ledger.decisions.size && askToSave(ledger) },
    language: { keys: ["L"], run: switchLanguage },
  });

  listenFor(commands, redraw);
  byId("note").addEventListener("input", ({ target }) => amend(queue.current, { note: target.value }));
  whenDecisionsChange(redraw);
  translate();
  screen.draw();
  focusList();
  return screen;
}

function switchLanguage() {
  remember({ language: settings.language === "ja" ? "en" : "ja" });
  translate();
}

/** Which pane scrolls depends on the window's width. */
function scrollText(key) {
  const panes = [byId("text"), byId("document"), document.documentElement];
  const pane = panes.find(({ scrollHeight, clientHeight }) => scrollHeight > clientHeight);
  pane?.scrollBy(0, (key === "PageUp" ? -0.8 : 0.8) * pane.clientHeight);
}
