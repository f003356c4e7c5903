// Draws everything from the queue and the ledger.
import { documents } from "./data.js";
import { byId, element } from "./dom.js";
import { canUndo, ledger } from "./ledger.js";
import { List } from "./list.js";
import { searchPatterns } from "./matching.js";
import { showSaving } from "./saving.js";
import { numberOf, showText, titleOf } from "./text.js";
import { say } from "./words.js";

export class Screen {
  #subject;
  #queue;
  #list;
  #drawn; // the document last drawn
  #frame = 0;

  constructor(subject, queue) {
    this.#subject = subject;
    this.#queue = queue;
    const open = (doc) => {
      queue.open(doc);
      this.redraw();
    };
    this.#list = new List(queue, (doc) => this.#rowOf(doc), open);
  }

  /** Once, however many changes ask for it before the next frame. */
  redraw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.draw());
  }

  draw() {
    const { current } = this.#queue;
    const focused = document.activeElement;
    this.#drawProgress();
    showSaving();
    byId("undo").disabled = !canUndo();
    byId("document").hidden = !current;
    byId("nothing").hidden = Boolean(current);
    if (current) this.#drawDocument(current);
    this.#drawn = current;
    this.#list.reveal();
    this.#list.draw();
    if (!focused.isConnected) (byId(focused.id) ?? byId("list")).focus({ preventScroll: true });
  }

  #drawProgress() {
    const { current, shown, position } = this.#queue;
    const [settled, all] = [documents.filter(this.#subject.isSettled).length, documents.length];
    const [meter, figure] = byId("progress").children;
    meter.value = settled / (all || 1);
    figure.textContent = say("progress", { settled, all });
    byId("shown").textContent = say("shown", { position: current ? position + 1 : 0, count: shown.length });
    const isFinished = all > 0 && settled === all && !byId("search").value;
    byId("nothing").textContent = say(isFinished ? "all_decided" : "nothing_found");
  }

  #drawDocument(doc) {
    const panes = [document.documentElement, ...["document", "text", "grounds"].map(byId)];
    if (doc !== this.#drawn) for (const pane of panes) pane.scrollTop = 0;
    const { marks, tags } = this.#subject.show(doc);
    const searched = searchPatterns(byId("search").value).map((pattern) => ({ pattern, tone: "accent" }));
    showText(doc, [...searched, ...marks], tags);
    const { tone, full } = this.#subject.standing(doc);
    byId("verdict").className = tone;
    if (byId("verdict").textContent !== full) byId("verdict").textContent = full; // or it is read out again
    if (byId("note").value !== ledger.of(doc).note) byId("note").value = ledger.of(doc).note; // or an IME is cut short
  }

  #rowOf(doc) {
    const { tone, brief } = this.#subject.standing(doc);
    const standing = element(`span.standing.clipped.${tone}`, {}, ledger.of(doc).note && "✎ ", brief);
    return [
      element("div.clipped", {}, titleOf(doc)),
      element("div", {}, element("span.clipped", {}, numberOf(doc)), standing),
    ];
  }
}
