// Answers testdata/queries.txt, in Node or in a browser.

import { isFallback, keyOf, PackError, tableOf } from "lorepack";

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

/**
 * Returns the text of `queries` with this binding's own answers in place of the expected ones.
 * `open` takes a pack's name, and opens that pack with all its languages.
 */
export async function answers(queries, open) {
  let pack;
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
    query(table, filter, sorts, offset, limit, ...parameters) {
      let query = pack.table(table).filter(filter, ...parameters.map(parseScalar));
      for (const path of splitNames(sorts)) {
        query = path.startsWith("-") ? query.sortDesc(path.slice(1)) : query.sort(path);
      }
      const total = query.count();
      const rows = query.offset(Number(offset)).limit(Number(limit)).rows();
      return `${total} [${rows.map(showKey).join(" ")}]`;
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
