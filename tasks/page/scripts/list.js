// The list of documents. Only the rows in view exist.
import { byId, clamp, element, fill } from "./dom.js";

const ROW_HEIGHT = 58;
const ROWS_BEYOND = 6; // on either side, so that scrolling shows no gap

export class List {
  #box = byId("list");
  #rows = byId("rows");
  #queue;
  #contentOf;

  constructor(queue, contentOf, open) {
    this.#queue = queue;
    this.#contentOf = contentOf;
    this.#box.addEventListener("scroll", () => this.draw());
    this.#box.addEventListener("click", ({ target }) => {
      const row = target.closest(".row");
      if (row) open(queue.shown[row.ariaPosInSet - 1]);
    });
    new ResizeObserver(() => this.draw()).observe(this.#box);
  }

  /** Scrolls no further than it must to show the open document and half of each neighbour. */
  reveal() {
    this.#rows.style.height = `${this.#queue.shown.length * ROW_HEIGHT}px`;
    const top = this.#queue.position * ROW_HEIGHT;
    const least = top + 1.5 * ROW_HEIGHT - this.#box.clientHeight;
    this.#box.scrollTop = clamp(this.#box.scrollTop, least, top - ROW_HEIGHT / 2);
  }

  draw() {
    const { shown, position } = this.#queue;
    const { scrollTop, clientHeight } = this.#box;
    const first = Math.max(Math.floor(scrollTop / ROW_HEIGHT) - ROWS_BEYOND, 0);
    const last = Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + ROWS_BEYOND;
    const rows = shown.slice(first, last).map((doc, offset) => this.#row(doc, first + offset));
    fill(this.#rows, rows);
    this.#box.setAttribute("aria-activedescendant", `row-${position}`);
  }

  #row(doc, index) {
    const attributes = {
      id: `row-${index}`,
      role: "option",
      "aria-selected": index === this.#queue.position,
      "aria-posinset": index + 1,
      "aria-setsize": this.#queue.shown.length,
      style: `top: ${index * ROW_HEIGHT}px; height: ${ROW_HEIGHT}px`,
    };
    return element("div.row", attributes, this.#contentOf(doc));
  }
}
