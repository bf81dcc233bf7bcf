// Shortcuts. All that they reach can also be reached with Tab.

import { results } from "./dom.js";
import { searchBox } from "./frame.js";
import { filterBox } from "./table.js";

/** The keys that focus a box. They act at once, so that the next letter goes into the box. */
const TO_A_BOX = new Map([
  ["/", searchBox],
  ["f", filterBox],
]);
const IN_A_BOX = new Map([
  ["ArrowDown", () => results()[0]?.focus()],
  ["Enter", openFirstHit],
]);
const ELSEWHERE = new Map([
  ["ArrowDown", () => move(1)],
  ["ArrowUp", () => move(-1)],
  ["t", () => document.getElementById("translations")?.click()],
  ["[", () => document.getElementById("prev")?.click()],
  ["]", () => document.getElementById("next")?.click()],
]);

/** @param {() => Promise<void>} settled Resolves once the view has caught up with the address. */
export function listenToKeys(settled) {
  // Actions run in the order of their keys, and each waits for the view that it acts on.
  let queue = Promise.resolve();
  addEventListener("keydown", (event) => {
    if (isBrowserCommand(event) || event.isComposing) return;
    const box = isTyping(event) ? undefined : TO_A_BOX.get(event.key);
    if (box?.isConnected) {
      event.preventDefault();
      box.focus();
      box.select();
      return;
    }
    const action = actionFor(event);
    if (action) {
      event.preventDefault();
      queue = queue.then(settled).then(action);
    }
  });
}

/** @param {KeyboardEvent} event */
function isBrowserCommand({ key, metaKey, ctrlKey, altKey }) {
  if (metaKey) return true;
  // On many keyboards a bracket takes AltGr, which counts as Ctrl and Alt, or Option.
  if (altKey) return !"[]".includes(key);
  return ctrlKey;
}

/** @param {KeyboardEvent} event */
function isTyping({ target }) {
  return target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
}

/** @param {KeyboardEvent} event */
function actionFor(event) {
  if (event.target === searchBox || event.target === filterBox) return IN_A_BOX.get(event.key);
  if (isTyping(event)) return undefined;
  // With no results to move among, the arrows scroll the page.
  if (event.key.startsWith("Arrow") && results().length === 0) return undefined;
  return ELSEWHERE.get(event.key);
}

function openFirstHit() {
  if (document.activeElement !== searchBox || !searchBox.value) return;
  results()[0]?.focus();
  results()[0]?.click();
}

/** @param {number} step */
function move(step) {
  const all = results();
  const place = all.findIndex((link) => link === document.activeElement);
  if (place === 0 && step < 0) {
    const box = filterBox.isConnected ? filterBox : searchBox;
    box.focus();
  } else {
    all[place + step]?.focus();
  }
}
