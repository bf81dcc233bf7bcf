// Answers testdata/queries.txt, in Node or in a browser.

import { isFallback, keyOf, labelOf, PackError, select, tableOf } from "lorepack";

function splitNames(list) {
  return list.split(",").filter((name) => name !== "");
}

function parseScalar(word) {
  if (word.startsWith("'")) return word.slice(1);
  // An integer of 16 digits may not fit a number exactly.
  if (/^-?\d{16,}$/.test(word)) return BigInt(word);
  return JSON.parse(word);
}

function showKey(record) {
  return keyOf(record).map(showValue).join("+");
}

function showFields(record) {
  const entries = [];
  for (const [name, value] of Object.entries(record)) {
    const fallbackMark = isFallback(record, name) ? "~" : "";
    entries.push(`${name}: ${fallbackMark}${showValue(value)}`);
  }
  return `{${entries.join(", ")}}`;
}

function showValue(value) {
  if (typeof value === "string") return `"${value.replaceAll("\0", "\\0")}"`;
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value)) return `[${value.map(showValue).join(", ")}]`;
  if (value instanceof Map) {
    const entries = [...value].map(([key, mapped]) => `${showValue(key)} = ${showValue(mapped)}`);
    return `[${entries.join(", ")}]`;
  }
  const isRef = tableOf(value) !== undefined;
  return isRef ? `@${showKey(value)}` : showFields(value);
}

function showHit(hit) {
  const pieces = hit.pieces().map(({ text, isMatch }) => (isMatch ? `[${text}]` : text));
  const nearMark = hit.isNear ? " ?" : "";
  return `\n${hit.table} ${showKey(hit.record)} ${hit.path} ${showKey(hit.source)} ${pieces.join("")}${nearMark}`;
}

function showRows(query) {
  return `${query.count()} [${query.rows().map(showKey).join(" ")}]`;
}

/** Shows the count, the counts by table and the completions on one line, and then the hits. */
function showSearch(search) {
  const hits = search.hits().map(showHit);
  const counts = search.countByTable().map(({ table, count }) => `${table} ${count}`);
  const words = search.completions().map(({ word }) => word);
  return `${search.count()} [${counts.join(", ")}] [${words.join(", ")}]${hits.join("")}`;
}

/** Sorts a query or a search by a comma-separated list of paths. A leading minus means descending. */
function sorted(builder, sorts) {
  for (const path of splitNames(sorts)) {
    builder = path.startsWith("-") ? builder.sortDesc(path.slice(1)) : builder.sort(path);
  }
  return builder;
}

/** Adds a step such as `tab item`, which is a method's name and its argument. */
function addStep(search, sets, step) {
  const [method, argument] = step.split(" ");
  if (method === "within") return search.within(sets.get(argument));
  if (method === "through") return search.through(sets.get(argument));
  if (method === "sort") return sorted(search, argument);
  if (method === "tab") return search.tab(argument);
  return search.exact();
}

/**
 * Returns the text of `queries` with this binding's own answers in place of the expected ones.
 * `open` takes a pack's name, and opens that pack with all its languages.
 */
export async function answers(queries, open) {
  let pack;
  const sets = new Map();
  function callWithKey(method, name, key) {
    const set = sets.get(name);
    const result = set[method](...key.map(parseScalar));
    return `${result} ${set.size}`;
  }
  const commands = {
    async open(name) {
      pack = await open(name);
      const tables = pack.tables.map((table) => `${table.name} ${table.length}`);
      return `${pack.languages.join(" ")}; ${tables.join(", ")}; ${pack.fingerprint}`;
    },
    language(tag) {
      pack = pack.withLanguage(tag);
      return `${pack.language} of ${pack.defaultLanguage}`;
    },
    get(table, ...key) {
      const record = pack.table(table).get(...key.map(parseScalar));
      return record ? showFields(record) : "none";
    },
    label(table, ...key) {
      const record = pack.table(table).get(...key.map(parseScalar));
      return showValue(labelOf(record) ?? "");
    },
    select(table, path, ...key) {
      const record = pack.table(table).get(...key.map(parseScalar));
      return showValue(select(record, path));
    },
    enum(table, field) {
      const values = pack.table(table).enumValues(field);
      return values.map(({ name, number }) => `${showValue(name)} ${number}`).join(", ");
    },
    verify() {
      pack.verifyData();
      pack.verifyLanguage();
      return "sound";
    },
    prepared(name, text, ...runs) {
      const table = pack.table(name);
      const filter = table.prepare(text);
      const queries = runs.map((run) => table.filter(filter, ...run.split("+").map(parseScalar)));
      return queries.map(showRows).join("; ");
    },
    narrow(tables, typed, table, text, ...parameters) {
      const filter = pack.table(table).prepare(text);
      return showSearch(pack.search(typed, ...splitNames(tables)).filter(filter, ...parameters.map(parseScalar)));
    },
    near: (tables, typed) => pack.search(typed, ...splitNames(tables)).isNear(),
    query(table, filter, sorts, offset, limit, ...parameters) {
      const query = pack.table(table).filter(filter, ...parameters.map(parseScalar));
      return showRows(sorted(query, sorts).offset(Number(offset)).limit(Number(limit)));
    },
    tally(table, filter, path) {
      const tallies = pack.table(table).filter(filter).countBy(path);
      return tallies.map(({ value, count }) => `${showValue(value)} ${count}`).join(", ");
    },
    search(tables, typed, filter, limit, ...parameters) {
      const search = pack.search(typed, ...splitNames(tables)).filter(filter, ...parameters.map(parseScalar));
      const total = search.count();
      const hits = search.limit(Number(limit)).hits();
      return total + hits.map(showHit).join("");
    },
    complete(tables, typed) {
      const search = pack.search(typed, ...splitNames(tables));
      const completions = search.limit(5).completions();
      return completions.map(({ word, query }) => `${word} (${query})`).join(", ");
    },
    set(name, table, ...keys) {
      const parsed = keys.map((key) => key.split("+").map(parseScalar));
      sets.set(name, pack.table(table).newSet(parsed));
      return sets.get(name).size;
    },
    insert: (name, ...key) => callWithKey("add", name, key),
    remove: (name, ...key) => callWithKey("delete", name, key),
    contains: (name, ...key) => callWithKey("has", name, key),
    clear(name) {
      sets.get(name).clear();
      return sets.get(name).size;
    },
    within(table, filter, sorts, ...names) {
      let query = sorted(pack.table(table).filter(filter), sorts);
      for (const name of names) {
        query = query.within(sets.get(name));
      }
      return showRows(query);
    },
    steps(tables, typed, offset, limit, ...steps) {
      let search = pack.search(typed, ...splitNames(tables));
      for (const step of steps) {
        search = addStep(search, sets, step);
      }
      return showSearch(search.offset(Number(offset)).limit(Number(limit)));
    },
  };

  const lines = [];
  for (const line of queries.split("\n")) {
    const isExpectedAnswer = line !== "" && !line.startsWith("#") && !line.startsWith(">");
    if (isExpectedAnswer) continue;
    lines.push(line);
    if (!line.startsWith("> ")) continue;
    const [command, ...words] = line.slice(2).split(" | ");
    try {
      lines.push(await commands[command](...words));
    } catch (error) {
      if (!(error instanceof PackError)) throw error;
      lines.push(`error: ${error.message}`);
    }
  }
  return lines.join("\n");
}
