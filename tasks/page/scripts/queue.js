// Which documents are listed, in what order, and which one is open.
import { documents } from "./data.js";
import { clamp } from "./dom.js";

const collator = new Intl.Collator("ja", { numeric: true });

export class Queue {
  shown = [];
  position = -1;
  #sorted = documents;
  #found = documents;
  #matches = () => true;
  #isWanted;

  /** `isWanted` may change its answer as decisions are made. A document that it drops stays until it is left. */
  constructor(isWanted) {
    this.#isWanted = isWanted;
  }

  get current() {
    return this.shown[this.position];
  }

  /** `key` gives every document a number, or every one a string. Ties keep the result's order. */
  sort(key) {
    const keyed = documents.map((doc) => [key(doc), doc]);
    keyed.sort(([one], [other]) => (typeof one === "string" ? collator.compare(one, other) : one - other));
    this.#sorted = keyed.map(([, doc]) => doc);
    this.search(this.#matches);
  }

  search(matches) {
    this.#matches = matches;
    this.#found = this.#sorted.filter(matches);
    this.narrow(0);
  }

  narrow(position) {
    this.shown = this.#found.filter(this.#isWanted);
    this.position = clamp(position, 0, this.shown.length - 1);
  }

  move(by) {
    const next = this.shown[this.position + by];
    if (next) this.open(next);
    else this.narrow(this.position);
  }

  open(doc) {
    if (!this.#found.includes(doc)) this.#found = [doc, ...this.#found];
    this.shown = this.#found.filter((other) => other === doc || this.#isWanted(other));
    this.position = this.shown.indexOf(doc);
  }
}
