// Saving decisions as a file, and saying which of them are at risk.
import { byId, element, fill, tag } from "./dom.js";
import { ledger, otherLedgers } from "./ledger.js";
import { isStorageFailing, keep, keepRefused, kept } from "./storage.js";
import { decisionsCsv } from "./table.js";
import { say } from "./words.js";

export function askToSave(toSave) {
  const [dialog, reviewer, name] = [byId("saving"), byId("reviewer"), fileName(toSave.result.subject)];
  reviewer.value ||= kept("reviewer")[0]?.[1] ?? "";
  byId("command").textContent = `bunrui review ${name}`;
  byId("cancel").onclick = () => dialog.close();
  dialog.onsubmit = () => {
    keep(["reviewer"], reviewer.value.trim());
    toSave.markSaved(reviewer.value.trim());
    const file = new Blob([decisionsCsv(toSave)], { type: "text/csv" });
    element("a", { href: URL.createObjectURL(file), download: name }).click();
    showSaving();
  };
  dialog.showModal();
}

/** It needs no quoting in any shell. */
function fileName(subject) {
  const localTime = new Date().toLocaleString("sv").replace(/[-:]/g, "").replace(" ", "-");
  return `decisions-${subject.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 40)}-${localTime}.csv`;
}

export function showSaving() {
  const count = ledger.countUnsaved();
  const hasDecisions = ledger.decisions.size > 0;
  byId("save").disabled = !hasDecisions;
  fill(byId("unsaved"), count ? tag("warn", say("unsaved", { count })) : hasDecisions && tag("good", say("saved")));

  const warnings = [isStorageFailing() && storageWarning(), otherLedgers.map(replacedWarning)];
  // An alert is read out again whenever it is filled.
  const drawn = element("div", {}, warnings);
  if (drawn.textContent !== byId("warnings").textContent) fill(byId("warnings"), [...drawn.children]);
}

function storageWarning() {
  const dispensable = otherLedgers.filter((other) => other.decisions.size && !other.countUnsaved());
  const makeRoom = () => {
    for (const other of dispensable) other.discard();
    keepRefused();
    showSaving();
  };
  const offer = dispensable.length > 0 && element("button", { click: makeRoom }, say("make_room"));
  return element("p", {}, say("no_storage"), offer);
}

/** For the page that this one has replaced, when a command was run again with the same --out. */
function replacedWarning(other) {
  const count = other.result.address === location.pathname && other.countUnsaved();
  if (!count) return null;
  const offer = element("button", { click: () => askToSave(other) }, say("save_replaced"));
  return element("p", {}, say("replaced", { count }), offer);
}

addEventListener("beforeunload", (event) => {
  if (isStorageFailing() && ledger.countUnsaved()) event.preventDefault();
});
