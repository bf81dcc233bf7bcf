import { Pack } from "lorepack";

const form = document.querySelector("form");
const searchBox = document.querySelector("input");
const language = document.querySelector("select");
const status = document.querySelector("p");
const list = document.querySelector("ul");

/** Makes an element. Strings become text nodes, so a game's texts are never parsed as HTML. */
function element(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

/** Makes the list item for a hit, which matched the monster's name or an item that it drops. */
function listItem(hit) {
  const monster = hit.record;
  const highlighted = hit.pieces().map(({ text, isMatch }) => (isMatch ? element("mark", text) : text));
  const title = element("strong");
  const details = element("small", `level ${monster.level}, ${monster.element}`);
  if (hit.path === "name") {
    title.append(...highlighted);
  } else {
    title.append(monster.name);
    details.append(", drops ", ...highlighted);
  }
  return element("li", title, details);
}

function show(pack) {
  const monsters = pack.withLanguage(language.value).table("monster");
  const search = monsters.search(searchBox.value).limit(20);
  const hits = search.hits();
  const count = search.count();

  status.textContent = count === 1 ? "1 monster" : `${count} monsters`;
  if (hits[0]?.isNear) {
    status.append(", nearly as typed");
  }
  list.lang = language.value;
  list.replaceChildren(...hits.map(listItem));
}

form.addEventListener("submit", (event) => event.preventDefault());
try {
  const pack = await Pack.load("pack", "fr", "en", "ja");
  form.addEventListener("input", () => show(pack));
  show(pack);
} catch (error) {
  status.textContent = error.message;
}
