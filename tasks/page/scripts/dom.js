// Building elements. A string only ever becomes a text node or an attribute's value, and never markup.

export const byId = (id) => document.getElementById(id);

/** Children may be nested in arrays, and those that are null, false or empty are left out. */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return parent;
}

/** `kind` is a tag with its classes, such as "p.muted". An attribute that is a function listens for that event. */
export function element(kind, attributes, ...children) {
  const [tag, ...classes] = kind.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, value);
    else made.setAttribute(name, value);
  }
  return fill(made, children);
}

export const tag = (tone, text) => element(`span.tag.${tone}`, {}, text);

/** The figure always stands beside it. */
export const bar = (tone, share) => element(`progress.${tone}`, { value: share, "aria-hidden": true });

export const clamp = (number, lowest, highest) => Math.max(lowest, Math.min(number, highest));
