// How this tab shows the page. It is kept in the tab's history, and so through a reload.
import { about } from "./data.js";

export const settings = { language: about.language, ...history.state };

export function remember(changes) {
  history.replaceState(Object.assign(settings, changes), "");
}
