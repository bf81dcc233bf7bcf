import { NOT_FOUND, RECORD } from "./abi.js";
import { PackError } from "./error.js";
import { filterOf, type Where } from "./filter.js";
import { ALL, Query } from "./query.js";
import type { Reader } from "./reader.js";
import type { PackRecord, TableInfo } from "./record.js";
import { putScalars, type Scalar } from "./scalar.js";
import { Search } from "./search.js";

/** A table whose records have the type `R` and whose keys have the type `K`, in key order. */
export class Table<R = PackRecord, K extends Scalar[] = Scalar[]> implements Iterable<R> {
  /** @internal */
  constructor(
    private readonly reader: Reader,
    private readonly info: TableInfo,
  ) {}

  get name(): string {
    return this.info.name;
  }

  /** The number of records. */
  get length(): number {
    return this.info.length;
  }

  /**
   * The table's part of the pack's fingerprint. It is `undefined` if the table is only for some
   * targets.
   */
  get fingerprint(): string | undefined {
    const { native } = this.reader;
    native.begin();
    const status = native.c.lorepack_table_fingerprint(this.reader.putTable(this.info), native.out);
    const digits = native.stringUpToNul(native.check(status));
    return digits === "" ? undefined : digits;
  }

  /**
   * Returns the record with this key, if there is one. Pass one value for each field of the key.
   */
  get(...key: K): R | undefined {
    const { reader, info } = this;
    const { native } = reader;
    checkExact(key);
    native.begin();
    const table = reader.putTable(info);
    const values = putScalars(native, key);
    const status = native.c.lorepack_table_get(table, values, key.length, native.out);
    if (status === NOT_FOUND) return undefined;
    const found = native.check(status);
    return reader.record(info, native.u32(found + RECORD.position)) as R;
  }

  /**
   * Returns the record of each key, or `undefined` where there is none. That is quicker than getting
   * them one by one. A key of several fields is an array.
   */
  getMany(keys: Iterable<K | (K extends [unknown, unknown, ...unknown[]] ? never : K[0])>): (R | undefined)[] {
    const { reader, info } = this;
    const { native } = reader;
    const keyLength = info.keyLength;
    const parts: Scalar[] = [];
    for (const key of keys) {
      const length = Array.isArray(key) ? key.length : 1;
      if (length !== keyLength) {
        throw new TypeError(`a key of \`${this.name}\` has ${String(keyLength)} values, and not ${String(length)}`);
      }
      if (Array.isArray(key)) parts.push(...key);
      else parts.push(key);
    }
    checkExact(parts);

    const count = parts.length / keyLength;
    native.begin();
    const table = reader.putTable(info);
    const values = putScalars(native, parts);
    const found = native.reserve(count * RECORD.size);
    native.check(native.c.lorepack_table_get_many(table, values, count, found));
    const records = [];
    for (let at = found; records.length < count; at += RECORD.size) {
      const isMissing = native.u32(at + RECORD.pack) === 0;
      records.push(isMissing ? undefined : (reader.record(info, native.u32(at + RECORD.position)) as R));
    }
    return records;
  }

  /** Returns the record with this key, and throws if there is none. */
  require(...key: K): R {
    const record = this.get(...key);
    if (record !== undefined) return record;
    const shown = key.map((part) => (typeof part === "string" ? JSON.stringify(part) : String(part)));
    throw new PackError("NotFound", `\`${this.name}\` has no record with the key ${shown.join(", ")}`);
  }

  /**
   * Returns the only record of a table, such as a game's settings. It throws unless there is
   * exactly one.
   */
  single(): R {
    if (this.length === 1) return this.reader.record(this.info, 0) as R;
    throw new PackError(
      "NotFound",
      `\`${this.name}\` has ${String(this.length)} records, and exactly one was expected`,
    );
  }

  *[Symbol.iterator](): Iterator<R> {
    for (let position = 0; position < this.length; position++) {
      yield this.reader.record(this.info, position) as R;
    }
  }

  /** Starts a query for all the records. */
  all(): Query<R> {
    return this.filter("");
  }

  /**
   * Starts a query for the records that match a filter. The filter is an object, or a text followed
   * by the values of its `?1`, `?2` and so on.
   */
  filter(filter: string | Where<R>, ...parameters: Scalar[]): Query<R> {
    const plan = { ...ALL, filter: filterOf(filter, parameters), order: [] };
    return new Query(this.reader, this.info, plan);
  }

  /** Starts a search for what a player typed. */
  search(typed: string): Search<R> {
    return Search.of(this.reader, typed, [this.name]);
  }
}

/** Refuses a number that is too large to be exact, since it could find another key's record. */
function checkExact(values: readonly Scalar[]): void {
  for (const value of values) {
    if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
      throw new RangeError(`the key ${String(value)} may have been rounded: give it as a bigint`);
    }
  }
}
