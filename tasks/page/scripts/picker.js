// The dialog for adding a category.
import { categoryNames, findCategories } from "./categories.js";
import { byId, clamp, element, fill } from "./dom.js";
import { isComposing } from "./keys.js";
import { marked, searchPatterns } from "./matching.js";
import { say } from "./words.js";

const MOST_FOUND = 50;

export function pickCategory(onPicked) {
  const [dialog, input, list] = ["picker", "picker-search", "picker-found"].map(byId);
  let [found, position] = [[], 0];

  const pick = (category) => {
    dialog.close();
    onPicked(category);
  };
  const draw = () => {
    const marks = searchPatterns(input.value).map((pattern) => ({ pattern, tone: "accent" }));
    const options = found.map((category, index) => {
      const name = categoryNames.has(category) ? marked(categoryNames.get(category) ?? "", marks) : say("new_category");
      const attributes = { id: `found-${index}`, role: "option", "aria-selected": index === position };
      return element("div", { ...attributes, click: () => pick(category) }, element("strong", {}, category), " ", name);
    });
    fill(list, options, !found.length && element("p.muted", {}, say("no_such_category")));
    input.setAttribute("aria-activedescendant", `found-${position}`);
    options[position]?.scrollIntoView({ block: "nearest" });
  };

  input.oninput = () => {
    [found, position] = [findCategories(input.value, MOST_FOUND), 0];
    draw();
  };
  input.onkeydown = (event) => {
    const by = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (by === undefined || isComposing(event) || !found.length) return;
    event.preventDefault();
    event.stopPropagation(); // or the page would take Enter as well, once the dialog has closed
    position = clamp(position + by, 0, found.length - 1);
    if (by) draw();
    else pick(found[position]);
  };
  input.value = "";
  dialog.showModal();
  input.oninput();
}
