// All that the page shows is in its address, so any view can be shared, reloaded, or gone back to.

import { results } from "./dom.js";

/** @typedef {Record<string, string | string[] | undefined>} Parameters */

export const current = () => new URLSearchParams(location.search);

/**
 * Returns this view's address with some parameters changed. An empty string removes a parameter,
 * unless it is in an array, because a part of a key can be empty.
 *
 * @param {Parameters} changes
 */
export function changed(changes, parameters = current()) {
  for (const [name, value] of Object.entries(changes)) {
    parameters.delete(name);
    if (Array.isArray(value)) {
      for (const part of value) parameters.append(name, part);
    } else if (value) {
      parameters.append(name, value);
    }
  }
  return `?${parameters}`;
}

/**
 * Returns another view's address, in the same language.
 *
 * @param {Parameters} parameters
 */
export function to(parameters) {
  const lang = current().get("lang") ?? "";
  return changed({ ...parameters, lang }, new URLSearchParams());
}

/**
 * Shows an address. All the keystrokes in one box make one step of the history.
 *
 * @param {string} address
 * @param {string} [box] The id of the box that is being typed in.
 */
export function go(address, box) {
  if (new URL(address, location.href).search === location.search) return;
  if (box !== undefined && history.state?.box === box) {
    history.replaceState({ box }, "", address);
  } else {
    const result = results().findIndex((link) => link === document.activeElement);
    history.replaceState({ scroll: scrolling(), result }, "");
    history.pushState({ box }, "", address);
  }
  dispatchEvent(new Event("moved"));
}

/**
 * Removes from the address a language or a searched table that the pack lacks, so that links do not
 * carry it on. Such an address can date from before a rebuild, or come from a colleague.
 *
 * @param {string[]} languages
 * @param {string[]} searchedTables
 */
export function repairAddress(languages, searchedTables) {
  const parameters = current();
  const lang = languages.find((tag) => tag.toLowerCase() === parameters.get("lang")?.toLowerCase());
  /** @type {Parameters} */
  const changes = {};
  if (lang !== parameters.get("lang")) changes.lang = lang;
  if (parameters.has("q") && !searchedTables.includes(parameters.get("table") ?? "")) changes.table = "";
  const repaired = changed(changes);
  if (repaired !== `?${parameters}`) history.replaceState(history.state, "", repaired);
}

/** @typedef {{ page: number, left: number, top: number }} Scrolling */

/**
 * How far the page is scrolled, and the table within it.
 *
 * @returns {Scrolling}
 */
export function scrolling() {
  const table = document.querySelector(".scroller");
  return { page: scrollY, left: table?.scrollLeft ?? 0, top: table?.scrollTop ?? 0 };
}

/** @param {Scrolling} scrolling */
export function restoreScrolling({ page, left, top }) {
  scrollTo(0, page);
  document.querySelector(".scroller")?.scrollTo(left, top);
}
