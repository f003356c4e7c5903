// A ledger as the table of decisions that `bunrui review` reads.
import { about } from "./data.js";
import { saysSomething, stillProposed } from "./ledger.js";
import { tableWord } from "./words.js";

const FORMULA_START = new RegExp(about.formula_start);

export function decisionsCsv({ result, decisions }) {
  const rows = [...decisions].map(([id, decision]) => ({
    [result.kind]: result.subject,
    source_id: decision.source_id,
    doc_id: id,
    decision: decisionCell(decision),
    rejected: decision.rejected.join(about.separator),
    proposed: decision.proposed.join(about.separator),
    note: decision.note,
    reviewer: decision.reviewer,
    decided: decision.decided,
    run_id: result.run,
  }));
  rows.sort((one, other) => Date.parse(one.decided) - Date.parse(other.decided));
  const lines = [Object.keys(rows[0]).map(tableWord), ...rows.map(Object.values)];
  return `\ufeff${lines.map((cells) => `${cells.map(quoted).join(",")}\r\n`).join("")}`;
}

function decisionCell(decision) {
  const { judgement, accepted, wasGiven } = decision;
  if (judgement) return tableWord(judgement);
  // A blank would leave standing a decision that was saved and has been cleared since.
  if (!accepted.length) return wasGiven && !saysSomething(decision) ? tableWord("withdraw") : "";
  if (accepted.toSorted().join() === stillProposed(decision).sort().join()) return tableWord("accept");
  return accepted[0] === about.none_of_these ? tableWord("none") : accepted.join(about.separator);
}

function quoted(cell) {
  const text = cell ?? "";
  return `"${FORMULA_START.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
}
