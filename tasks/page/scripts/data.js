// What Python put in the page: `about`, `documents`, and for a scheme `categories` and `examples`.

export function embedded(name) {
  const holder = document.querySelector(`script[data-name="${name}"]`);
  holder.remove(); // or the text would be in memory twice
  return JSON.parse(holder.textContent);
}

export const about = embedded("about");
export const documents = embedded("documents");
