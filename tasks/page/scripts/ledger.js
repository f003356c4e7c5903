// The decisions on one result. Each holds all of its row, so that it can be saved even when its page is gone.
import { about } from "./data.js";
import { keep, kept, whenAnotherTabKeeps } from "./storage.js";

/** A filter's `judgement` is "relevant" or "noise". The lists hold a scheme's categories. */
export const UNDECIDED = { judgement: null, accepted: [], rejected: [] };
const BLANK = { ...UNDECIDED, note: "" };

export const isDecided = ({ judgement, accepted }) => judgement !== null || accepted.length > 0;
export const saysSomething = (decision) => isDecided(decision) || decision.rejected.length > 0;
export const stillProposed = ({ proposed, rejected }) => proposed.filter((category) => !rejected.includes(category));

class Ledger {
  /** `result` is {run, kind, subject, address}. */
  constructor(result) {
    this.result = result;
    this.decisions = new Map(kept("decision", result.run).map(([[, , id], decision]) => [id, decision]));
  }

  of(doc) {
    return this.decisions.get(doc.doc_id) ?? BLANK;
  }

  /** Null forgets the decision. */
  put(id, decision) {
    this.receive(id, decision);
    keep(["decision", this.result.run, id], decision);
  }

  receive(id, decision) {
    if (decision) this.decisions.set(id, decision);
    else this.decisions.delete(id);
  }

  countUnsaved() {
    return [...this.decisions.values()].filter(({ isSaved }) => !isSaved).length;
  }

  /** What was saved before keeps its reviewer. `wasGiven` remembers that a file may be out with a decision in it. */
  markSaved(reviewer) {
    for (const [id, decision] of this.decisions) {
      const wasGiven = decision.wasGiven || saysSomething(decision);
      if (!decision.isSaved) this.put(id, { ...decision, reviewer, isSaved: true, wasGiven });
    }
  }

  discard() {
    for (const id of this.decisions.keys()) this.put(id, null);
  }
}

const { run, kind, subject } = about;
export const ledger = new Ledger({ run, kind, subject, address: location.pathname });
export const otherLedgers = kept("result")
  .filter(([, result]) => result.run !== run)
  .map(([, result]) => new Ledger(result));
keep(["result", run], ledger.result);

const undoable = [];
let onChange;

export function whenDecisionsChange(listener) {
  onChange = listener;
  whenAnotherTabKeeps(([sort, ofRun, id], decision) => {
    if (sort !== "decision") return;
    [ledger, ...otherLedgers].find(({ result }) => result.run === ofRun)?.receive(id, decision);
    onChange();
  });
}

/** Changes some of a document's `judgement`, `accepted`, `rejected` and `note`. */
export function amend(doc, changes) {
  const before = ledger.of(doc);
  const names = Object.keys(changes);
  if (JSON.stringify(changes, names) === JSON.stringify(before, names)) return;
  const last = undoable.at(-1);
  const isStillTyping = "note" in changes && last?.doc === doc && "note" in last.before;
  if (!isStillTyping) undoable.push({ doc, before: Object.fromEntries(names.map((name) => [name, before[name]])) });
  record(doc, changes);
}

export const canUndo = () => undoable.length > 0;

/** Returns the document. What comes back gets a new time, since what it replaces may have been handed in. */
export function undo() {
  const { doc, before } = undoable.pop();
  record(doc, before);
  return doc;
}

function record(doc, changes) {
  const { source_id, proposed = [] } = doc;
  const stamp = { source_id, proposed, decided: new Date().toISOString(), isSaved: false };
  const decision = { ...ledger.of(doc), ...changes, ...stamp };
  ledger.put(doc.doc_id, saysSomething(decision) || decision.note || decision.wasGiven ? decision : null);
  onChange();
}
