// Reads a pack in one language, and converts the library's values to JavaScript values.

import { FIELD_INFO, Kind, type Pointer, RECORD, STR, TABLE, VALUE } from "./abi.js";
import type { Native } from "./native.js";
import { type Layout, type PackRecord, recordAt, type RecordRef, type TableInfo, type Value } from "./record.js";

export class Reader {
  /** The layouts of structs and tables, by their field. */
  private readonly layouts = new Map<Pointer, Layout>();
  /** The layouts of unions, by their field and then by their tag. */
  private readonly variants = new Map<Pointer, Map<Value, Layout>>();
  /** The tables that have been used, by their field. */
  private readonly tables = new Map<Pointer, TableInfo>();
  /** The strings that `name` has decoded, by the address of their bytes. */
  private readonly names = new Map<Pointer, string>();

  constructor(
    readonly native: Native,
    readonly pack: Pointer,
  ) {
    native.freeWith(this, pack);
  }

  /** Hides the reader when Node's console prints a pack or a table. */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return "[internal]";
  }

  /**
   * Reads a string of the pack's schema, such as a path or an enum's name. Each is decoded once.
   */
  name(at: Pointer): string {
    const address = this.native.u32(at + STR.data);
    return cached(this.names, address, () => this.native.string(at));
  }

  /** Reads the `LorepackTable` at `at`. */
  table(at: Pointer): TableInfo {
    const { native } = this;
    const field = native.u32(at + TABLE.field);
    return cached(this.tables, field, () => ({
      field,
      name: native.string(at + TABLE.name),
      length: native.u32(at + TABLE.len),
      keyLength: native.u32(at + TABLE.keyLen),
      records: [],
    }));
  }

  /** Writes a `LorepackTable` as an argument. The library reads only its pack and its field. */
  putTable(table: TableInfo): Pointer {
    const at = this.native.reserve(TABLE.size);
    this.native.setU32(at + TABLE.pack, this.pack);
    this.native.setU32(at + TABLE.field, table.field);
    return at;
  }

  /** Writes a `LorepackRecord` at `at`, and returns `at`. */
  putRecord(record: RecordRef, at: Pointer = this.native.reserve(RECORD.size)): Pointer {
    this.native.setU32(at + RECORD.pack, this.pack);
    this.native.setU32(at + RECORD.field, record.field);
    this.native.setU32(at + RECORD.position, record.position);
    return at;
  }

  /** Writes the `LorepackValue` of a list, a map or a text as an argument. The library reads only where it is. */
  putValueAt(place: RecordRef): Pointer {
    const at = this.native.reserve(VALUE.size);
    this.putRecord(place, at + VALUE.record);
    return at;
  }

  /**
   * Returns a table's record. It is the same object each time, so that it works with `===`, in sets
   * and as a key in a UI framework.
   */
  record(table: TableInfo, position: number): PackRecord {
    let record = table.records[position];
    if (record === undefined) {
      const ref = { field: table.field, position };
      const layout = this.layouts.get(table.field) ?? this.structLayout(ref);
      record = recordAt(this, layout, ref, table);
      // An array that has its whole length from the start stays quick, in whatever order it is filled.
      if (table.records.length === 0) table.records = new Array<PackRecord>(table.length);
      table.records[position] = record;
    }
    return record;
  }

  /** Returns the table's record that the `LorepackRecord` at `at` names. */
  recordFrom(at: Pointer): PackRecord {
    const { field, position } = this.recordRef(at);
    const table = this.tables.get(field) ?? this.tableOfField(field);
    return this.record(table, position);
  }

  /** Reads a record's field, and returns the address of its `LorepackValue`. */
  read(record: RecordRef, field: Pointer): Pointer {
    const { native } = this;
    native.begin();
    const status = native.c.lorepack_record_read(this.putRecord(record), field, native.out);
    return native.check(status);
  }

  /**
   * Converts the `LorepackValue` at `at`. This can call the library, and so overwrite that value.
   */
  value(at: Pointer): Value {
    const { view } = this.native;
    switch (view.getUint32(at + VALUE.kind, true)) {
      case Kind.Bool:
        return view.getUint8(at + VALUE.integer) === 1;
      case Kind.Int: {
        if (view.getUint8(at + VALUE.bits) === 64) return view.getBigInt64(at + VALUE.integer, true);
        // Reading the two halves avoids allocating a bigint.
        const low = view.getUint32(at + VALUE.integer, true);
        const high = view.getInt32(at + VALUE.integer + 4, true);
        return high * 2 ** 32 + low;
      }
      case Kind.Uint64:
        return view.getBigUint64(at + VALUE.integer, true);
      case Kind.Float: {
        const real = view.getFloat64(at + VALUE.real, true);
        return view.getUint8(at + VALUE.bits) === 32 ? shortestDecimal(real) : real;
      }
      case Kind.String:
      case Kind.Text:
      case Kind.Json:
        return this.native.string(at + VALUE.string);
      case Kind.Enum:
        return this.name(at + VALUE.string);
      case Kind.Ref:
        return this.recordFrom(at + VALUE.record);
      case Kind.Struct: {
        const ref = this.recordRef(at + VALUE.record);
        return recordAt(this, this.structLayout(ref), ref);
      }
      case Kind.Union: {
        const ref = this.recordRef(at + VALUE.record);
        return recordAt(this, this.variantLayout(ref), ref);
      }
      case Kind.List:
        return Object.freeze(this.elements(at));
      case Kind.Map:
        return frozenMap(this.elements(at) as PackRecord[]);
      default:
        return null;
    }
  }

  /** Reads the `LorepackRecord` at `at`. */
  recordRef(at: Pointer): RecordRef {
    return {
      field: this.native.u32(at + RECORD.field),
      position: this.native.u32(at + RECORD.position),
    };
  }

  /** Reads the elements of the list, or the entries of the map, whose value is at `at`. */
  private elements(at: Pointer): Value[] {
    const { native } = this;
    // Each call below overwrites the value, so these two are copied out first.
    const ref = this.recordRef(at + VALUE.record);
    const length = native.u32(at + VALUE.integer);
    return Array.from({ length }, (_, index) => {
      native.begin();
      const element = native.check(native.c.lorepack_list_at(this.putValueAt(ref), index, native.out));
      return this.value(element);
    });
  }

  /** Finds a table from its field, which has the table's name. */
  private tableOfField(field: Pointer): TableInfo {
    const { native } = this;
    const status = native.c.lorepack_pack_table(this.pack, this.fieldName(field), native.out);
    return this.table(native.check(status));
  }

  private structLayout(struct: RecordRef): Layout {
    return cached(this.layouts, struct.field, () => this.readLayout(struct));
  }

  private variantLayout(union: RecordRef): Layout {
    const tagField = this.fieldAt(union, 0);
    const tag = this.value(this.read(union, tagField));
    const layouts = cached(this.variants, union.field, () => new Map<Value, Layout>());
    return cached(layouts, tag, () => this.readLayout(union));
  }

  private readLayout(record: RecordRef): Layout {
    const { native } = this;
    native.begin();
    const status = native.c.lorepack_record_field_count(this.putRecord(record), native.out);
    const count = native.checkU32(status);
    const layout = new Map<string, Pointer>();
    for (let index = 0; index < count; index++) {
      const field = this.fieldAt(record, index);
      const name = native.string(this.fieldName(field));
      layout.set(name, field);
    }
    return layout;
  }

  private fieldAt(record: RecordRef, index: number): Pointer {
    const { native } = this;
    native.begin();
    const status = native.c.lorepack_record_field_at(this.putRecord(record), index, native.out);
    return native.checkU32(status);
  }

  /** Returns the address of a `LorepackStr` with the field's name. The next call overwrites it. */
  private fieldName(field: Pointer): Pointer {
    const { native } = this;
    const info = native.check(native.c.lorepack_field_info(field, native.out));
    return info + FIELD_INFO.name;
  }
}

/** Makes a read-only map from structs that have a `key` and a `value`. */
function frozenMap(entries: PackRecord[]): ReadonlyMap<Value, Value> {
  const map = new Map<Value, Value>();
  for (const entry of entries) {
    map.set(entry.key ?? null, entry.value ?? null);
  }
  // Freezing a map does not stop its methods from changing it.
  for (const method of ["set", "delete", "clear"]) {
    Object.defineProperty(map, method, { value: refuseChange });
  }
  return Object.freeze(map);
}

function refuseChange(): never {
  throw new TypeError("a pack's maps are read-only");
}

function cached<K, V>(cache: Map<K, V>, key: K, make: () => V): V {
  let value = cache.get(key);
  if (value === undefined) {
    value = make();
    cache.set(key, value);
  }
  return value;
}

/**
 * Returns the shortest decimal that rounds to this `f32`. For example, it returns 0.1 where
 * widening alone gives 0.10000000149011612.
 */
function shortestDecimal(single: number): number {
  // An `f32` holds every integer up to 2²⁴ exactly.
  if (Number.isInteger(single) && Math.abs(single) <= 2 ** 24) return single;
  // A decimal of up to six digits survives the round trip, and nine digits identify any `f32`.
  for (let digits = 6; digits < 9; digits++) {
    const decimal = Number(single.toPrecision(digits));
    if (Math.fround(decimal) === single) return decimal;
  }
  return Number(single.toPrecision(9));
}
