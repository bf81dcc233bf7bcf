// Shows the view that the address names, and again whenever the address or the pack changes.

/** @import { Mistake, Status } from "./api.js" */
/** @import { Child } from "./dom.js" */
/** @typedef {{ title: string, parts: Child[] }} View */

import { current, go, mendAddress, scrollAs, scrolling } from "./address.js";
import { ask } from "./api.js";
import { bytesView } from "./bytes.js";
import { byId, h, results } from "./dom.js";
import { searchBox, showAddress, showDisconnected, showLockedOut, showStatus } from "./frame.js";
import { homeView } from "./home.js";
import { listenToKeys } from "./keys.js";
import { recordView } from "./record.js";
import { searchView } from "./search.js";
import { filterBox, tableView } from "./table.js";
import { WrongToken } from "./token.js";
import { mistakeBox } from "./values.js";

const POLL_MILLISECONDS = 400;

const container = byId("view", HTMLDivElement);
/** @type {Status | undefined} */
let status;
/** @type {{ topic: string, stop: AbortController, done: Promise<void> } | undefined} */
let drawing;
let shown = { address: "", subject: "" };
/** Whether the view is one that Back, Forward or a reload has returned to. */
let isRevisit = true;

/** @param {string[]} names */
const partOfAddress = (...names) =>
  JSON.stringify([current().has("q"), ...names.map((name) => current().getAll(name))]);

/**
 * @param {AbortSignal} signal
 * @returns {Promise<View>}
 */
async function viewOfAddress(signal) {
  const [parameters, pack] = [current(), status?.pack];
  if (!status || !pack)
    return { title: "", parts: [!status?.problemCount && h("p", { class: "faint" }, "Compiling…")] };
  /** @type {<T extends object>(answer: T | Mistake, view: (answer: T) => View) => View} */
  const viewOf = (answer, view) => ("error" in answer ? { title: "", parts: [mistakeBox(answer)] } : view(answer));
  if (parameters.has("q")) return viewOf(await ask("search", signal), (hits) => searchView(hits, pack));
  if (parameters.has("key")) return viewOf(await ask("record", signal), recordView);
  if (parameters.has("table")) return viewOf(await ask("rows", signal), (rows) => tableView(rows, pack));
  if (parameters.has("view")) return viewOf(await ask("bytes", signal), bytesView);
  return homeView(pack, status);
}

/** While someone types, one question is under way at a time, and each answer is shown. A change of topic drops it. */
function draw() {
  const searched = status?.pack?.tables.filter((table) => table.search.length > 0).map((table) => table.name);
  if (status && searched) mendAddress(status.languages, searched);
  showAddress();
  if (filterBox.value !== (current().get("filter") ?? "")) filterBox.value = current().get("filter") ?? "";

  const topic = partOfAddress("table", "key", "view", "lang");
  if (drawing?.topic === topic) return;
  drawing?.stop.abort();
  const stop = new AbortController();
  const catchUp = async () => {
    container.ariaBusy = "true";
    for (let asked; asked?.[0] !== location.search || asked[1] !== status;) {
      asked = [location.search, status];
      const view = await viewOfAddress(stop.signal).catch((error) => ({
        title: "",
        parts: [mistakeBox({ error: String(error) })],
      }));
      if (stop.signal.aborted) return;
      present(view);
    }
    [drawing, container.ariaBusy] = [undefined, null];
  };
  drawing = { topic, stop, done: catchUp() };
}

/** @param {View} view */
function present({ title, parts }) {
  document.title = [title, status?.pack?.name ?? "lorepack"].filter(Boolean).join(" · ");
  const [focused, scrolled] = [document.activeElement, scrolling()];
  const focusedResult = results().findIndex((link) => link === focused);
  replaceAround(parts.filter((part) => part instanceof Element));

  const subject = partOfAddress("q", "table", "key", "view");
  const earlier = isRevisit
    ? history.state
    : location.search === shown.address
      ? { scroll: scrolled, result: focusedResult }
      : null;
  scrollAs(earlier?.scroll ?? (subject === shown.subject ? { ...scrolled, top: 0 } : { page: 0, left: 0, top: 0 }));
  // The keyboard stays on a control that has been drawn again, and follows a link into what it opens.
  if (focused && focused !== searchBox && (!focused.isConnected || subject !== shown.subject)) {
    (results()[earlier?.result] ?? document.getElementById(focused.id) ?? container).focus({ preventScroll: true });
  }
  [shown, isRevisit] = [{ address: location.search, subject }, !status?.pack];
}

/**
 * Leaves in place the parts that the last view had too: a box that is taken out loses its caret.
 *
 * @param {Element[]} parts
 */
function replaceAround(parts) {
  for (const child of [...container.children]) if (!parts.includes(child)) child.remove();
  parts.forEach((part, index) => {
    if (container.children[index] !== part) container.insertBefore(part, container.children[index] ?? null);
  });
}

async function followServer() {
  for (let version; ; await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS))) {
    try {
      if (version !== undefined && (document.hidden || version === (await ask("version")))) continue;
      status = await ask("status");
      version = status.version;
      showStatus(status);
      draw();
    } catch (error) {
      version = undefined;
      if (error instanceof WrongToken) showLockedOut();
      else showDisconnected();
    }
  }
}

addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a[href]") : null;
  // With these, the browser opens a tab or a window.
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  go(link.getAttribute("href") ?? "");
});
addEventListener("moved", draw);
addEventListener("popstate", () => {
  isRevisit = true;
  draw();
});
const keepScrolling = () => drawing ?? history.replaceState({ ...history.state, scroll: scrolling() }, "");
addEventListener("scrollend", keepScrolling, { capture: true });
history.scrollRestoration = "manual";
listenToKeys(async () => {
  while (drawing) await drawing.done;
});
if (location.search === "") searchBox.focus();
await followServer();
