// Filters that are written as objects, which TypeScript can check. Each is translated into the text
// of a filter and a list of parameters.

import { Prepared } from "./prepared.js";
import { isRecord, keyOf } from "./record.js";
import type { Scalar } from "./scalar.js";

/**
 * A condition on records of type `R`. Every test in it must pass. Within a list, one element must
 * pass all the tests.
 */
export type Where<R> = string extends keyof R
  ? Readonly<Record<string, unknown>>
  : Fields<R> & {
      readonly $and?: readonly Where<R>[];
      readonly $or?: readonly Where<R>[];
      readonly $not?: Where<R>;
      /** Tests the record's position, in a table that is keyed by position. */
      readonly $row?: Test<number>;
    };

/**
 * An optional test for each field of `R`. For a union, it has the fields of all the variants. Every
 * object inherits `constructor` and the like, so a field of such a name must accept the inherited
 * type too.
 */
type Fields<R> = {
  readonly [K in Names<R>]?: Test<Element<Member<R, K>>> | (K extends keyof Plain ? Plain[K] : never);
};
type Plain = typeof Object.prototype;
type Names<R> = R extends unknown ? keyof R : never;
type Member<R, K> = R extends unknown ? (K extends keyof R ? R[K] : never) : never;

/**
 * The type that a test on a `V` applies to. A filter tests a list's elements, and treats a map as a
 * list of structs with a `key` and a `value`.
 */
type Element<V> = V extends readonly (infer E)[]
  ? Element<E>
  : V extends ReadonlyMap<infer K, infer W>
    ? { key: K; value: W }
    : NonNullable<V>;

type Test<V> =
  null | ([V] extends [object] ? Where<V> | Target<V> | Operators<Target<V>> : Operand<V> | Operators<Operand<V>>);
/** A ref is compared with a record, or with its key. */
type Target<V> = V | number | bigint | string;
type Operand<V> = V extends bigint ? bigint | number : V;

interface Operators<V> {
  readonly $eq?: V | null;
  readonly $ne?: V | null;
  readonly $in?: readonly (V | null)[];
  readonly $lt?: V;
  readonly $lte?: V;
  readonly $gt?: V;
  readonly $gte?: V;
  /** Tests whether the text contains this one, ignoring case and accents. */
  readonly $contains?: string extends V ? string : never;
  /** Tests whether the text starts with this one, ignoring case and accents. */
  readonly $startsWith?: string extends V ? string : never;
}

/** How each operator is written in the text of a filter. */
const SYMBOLS = new Map([
  ["$eq", "="],
  ["$ne", "!="],
  ["$in", "in"],
  ["$lt", "<"],
  ["$lte", "<="],
  ["$gt", ">"],
  ["$gte", ">="],
  ["$contains", "~"],
  ["$startsWith", "starts"],
]);

/** The keys that start with `$` and are not comparison operators. */
const KEYWORDS = ["$and", "$or", "$not", "$row"];

/** A filter, and the values of its `?1`, `?2` and so on. */
export interface Filter {
  condition: string | Prepared;
  parameters: readonly Scalar[];
}

/** Takes a filter as text or as an object, and returns it as the library needs it. */
export function filterOf(filter: string | object, parameters: readonly Scalar[]): Filter {
  if (typeof filter === "string" || filter instanceof Prepared) return { condition: filter, parameters };
  const writer = new FilterWriter(parameters);
  const text = writer.terms(filter).join(" and ");
  return { condition: text, parameters: writer.parameters };
}

/**
 * Writes the text of a filter. Values never go into the text: each becomes a parameter. For
 * example, `{ level: { $gte: 20 } }` compares `level` with `?1`, and adds the parameter 20.
 */
class FilterWriter {
  readonly parameters: Scalar[];

  constructor(parameters: readonly Scalar[]) {
    this.parameters = [...parameters];
  }

  /** Returns a term for each test in `where`. All of them must hold. */
  terms(where: unknown): string[] {
    const terms = [];
    for (const [name, test] of entriesOf(where)) {
      if (name !== "$and") {
        terms.push(this.term(name, test));
        continue;
      }
      for (const term of listOf(test, name).flatMap((part) => this.terms(part))) {
        terms.push(term);
      }
    }
    return terms;
  }

  private conjunction(where: unknown): string {
    return joinTerms(this.terms(where), "and");
  }

  private term(name: string, test: unknown): string {
    if (name === "$not") return `not ${this.conjunction(test)}`;
    if (name === "$or") {
      const alternatives = listOf(test, name).map((part) => this.conjunction(part));
      return joinTerms(alternatives, "or");
    }
    return this.fieldTest(name, test);
  }

  private fieldTest(name: string, test: unknown): string {
    // No field's name has a backtick. One would end the quoted name, and inject the rest as filter
    // text.
    if (name.includes("`")) throw new TypeError(`a field's name cannot have a backtick: ${name}`);
    const path = "`" + name.replaceAll(".", "`.`") + "`";

    // Skipping an undefined test would silently match more records.
    if (test === undefined) throw new TypeError(`the test on \`${name}\` is undefined`);
    const isValue = typeof test !== "object" || test === null || isRecord(test);
    if (isValue) return `${path} = ${this.addParameter(test)}`;

    const entries = entriesOf(test);
    const hasOperator = entries.some(([key]) => isOperator(key));
    if (!hasOperator) return `${path}[${this.conjunction(test)}]`;

    const comparisons = entries.map(([operator, operand]) => `${path} ${this.comparison(operator, operand)}`);
    return joinTerms(comparisons, "and");
  }

  private comparison(operator: string, operand: unknown): string {
    const symbol = SYMBOLS.get(operator);
    if (symbol === undefined) {
      throw new TypeError(`\`${operator}\` is not among ${[...SYMBOLS.keys()].join(", ")}`);
    }
    if (symbol === "in") {
      const placeholders = listOf(operand, operator).map((value) => this.addParameter(value));
      return `in [${placeholders.join()}]`;
    }
    return `${symbol} ${this.addParameter(operand)}`;
  }

  /** Adds a parameter and returns its placeholder, such as `?2`. A record is passed as its key. */
  private addParameter(value: unknown): string {
    const scalar = isRecord(value) ? targetKey(value) : (value as Scalar);
    this.parameters.push(scalar);
    return `?${String(this.parameters.length)}`;
  }
}

/** A misspelt operator counts too, so that it is reported as an operator and not as a field. */
function isOperator(key: string): boolean {
  return key.startsWith("$") && !KEYWORDS.includes(key);
}

/** Returns the key by which a ref names this record. A ref can only name a key of one field. */
function targetKey(record: object): Scalar {
  const [key, ...rest] = keyOf(record);
  if (key === undefined || rest.length > 0) {
    throw new TypeError("no ref leads to this record, so test its fields");
  }
  return key;
}

function entriesOf(where: unknown): [string, unknown][] {
  if (isPlainObject(where)) return Object.entries(where);
  const advice = Array.isArray(where)
    ? "to test for one of several values, use `$in`"
    : "write it as { level: { $gte: 20 } }";
  throw new TypeError(`a filter or a test must be a plain object; ${advice}`);
}

/**
 * This does not compare with `Object.prototype`, because each realm, such as a frame, has its own.
 */
function isPlainObject(value: unknown): value is object {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

function listOf(list: unknown, operator: string): unknown[] {
  if (!Array.isArray(list)) throw new TypeError(`\`${operator}\` takes an array`);
  return list;
}

function joinTerms(terms: string[], operator: "and" | "or"): string {
  if (terms.length === 0) throw new TypeError("a part of the filter is empty");
  const joined = terms.join(` ${operator} `);
  return `(${joined})`;
}
