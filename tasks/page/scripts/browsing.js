// Searching, sorting, restricting and moving through the list.
import { byId, element, fill } from "./dom.js";
import { focusList } from "./keys.js";
import { ledger } from "./ledger.js";
import { searchPatterns } from "./matching.js";
import { Queue } from "./queue.js";
import { remember, settings } from "./settings.js";
import { numberOf } from "./text.js";

/** Connects the controls to a new queue, which stands at the first undecided document. */
export function browse(subject, changed) {
  const isUndecided = (doc) => !subject.isSettled(doc);
  const orders = { ...subject.orders, by_number: numberOf, by_title: (doc) => doc.title ?? "" };
  const restrictions = Object.entries({ undecided_only: { key: "H", allows: isUndecided }, ...subject.restrictions });
  const queue = new Queue((doc) => restrictions.every(([id, { allows }]) => !settings[id] || allows(doc)));
  const [search, order] = [byId("search"), byId("order")];

  const choose = (setting, apply) => {
    remember(setting);
    apply();
    focusList();
    changed();
  };
  const sort = () => queue.sort(orders[order.value]);
  const chooseOrder = (by) => {
    order.selectedIndex = (order.selectedIndex + by) % order.length;
    choose({ order: order.value }, sort);
  };
  const editSearch = () => {
    search.focus();
    search.select();
  };
  const move = (by, ...keys) => ({ keys, repeats: true, run: () => queue.move(by) });
  const commands = {
    next: move(1, "J", "ArrowDown"),
    previous: move(-1, "K", "ArrowUp"),
    first: { keys: ["Home"], run: () => queue.narrow(0) },
    last: { keys: ["End"], run: () => queue.narrow(Infinity) },
    search: { keys: ["/", "Slash"], run: editSearch },
    order: { keys: ["O"], run: () => chooseOrder(1) },
  };

  for (const [id, { key }] of restrictions) {
    const box = byId(id);
    box.checked = settings[id];
    box.addEventListener("change", () => choose({ [id]: box.checked }, () => queue.narrow(0)));
    commands[id] = { keys: [key], run: () => box.click() };
  }
  const find = ({ isComposing }) => {
    if (isComposing) return;
    queue.search(matcher(subject, searchPatterns(search.value)));
    changed();
  };
  for (const event of ["input", "compositionend"]) search.addEventListener(event, find);
  order.addEventListener("change", () => chooseOrder(0));
  const options = Object.keys(orders).map((name) => element("option", { value: name, "data-word": name }));
  fill(order, options).selectedIndex = Math.max(Object.keys(orders).indexOf(settings.order), 0);

  sort();
  queue.narrow(queue.shown.findIndex(isUndecided));
  return { queue, commands };
}

function matcher(subject, patterns) {
  const textsOf = (doc) => [
    ...[doc.title, doc.abstract, numberOf(doc), doc.doc_id, doc.other_numbers, ledger.of(doc).note],
    ...subject.searchable(doc),
    doc.technical_field,
    ...(doc.claims ?? []),
  ];
  return (doc) => patterns.every((pattern) => textsOf(doc).some((text) => text && pattern.test(text)));
}
