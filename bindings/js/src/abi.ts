// The C library's interface as WebAssembly sees it. Pointers and sizes take four bytes, and a
// struct is passed by its address.

export type Pointer = number;
export type Status = number;

export const ABI_VERSION = 1;
export const OK: Status = 0;
export const NOT_FOUND: Status = 1;
export const SIZE_MAX = 2 ** 32 - 1;

export const POINTER_SIZE = 4;

/** The values of `LorepackKind`. */
export const Kind = {
  Null: 0,
  Bool: 1,
  Int: 2,
  Uint64: 3,
  Float: 4,
  String: 5,
  Text: 6,
  Json: 7,
  Enum: 8,
  Struct: 9,
  Union: 10,
  Ref: 11,
  List: 12,
  Map: 13,
} as const;

// The byte offset of each member of the structs in lorepack.h, and each struct's size. A list of
// results is a pointer and a length, so it is read with the offsets of `STR`.
export const STR = { data: 0, len: 4, size: 8 } as const;
export const RECORD = { pack: 0, field: 4, position: 8, size: 12 } as const;
export const VALUE = {
  kind: 0,
  bits: 4,
  isFallback: 5,
  integer: 8,
  real: 16,
  string: 24,
  record: 32,
  size: 48,
} as const;
export const ARGUMENT = { name: 0, value: 8, size: 56 } as const;
export const TABLE = { pack: 0, field: 4, name: 8, len: 16, keyLen: 20, size: 24 } as const;
export const FIELD_INFO = { name: 0 } as const;
export const PACK_INFO = { name: 0, language: 8, defaultLanguage: 16, tableCount: 24 } as const;
export const HIT = { table: 0, record: 8, path: 20, source: 28, text: 40, ranges: 48, isNear: 56, size: 60 } as const;
export const RANGE = { utf16Start: 8, utf16End: 12, size: 16 } as const;
export const SELECTION = { isMany: 8 } as const;
export const ENUM_VALUE = { number: 0, name: 8, size: 16 } as const;
export const COMPLETION = { word: 0, query: 8, size: 16 } as const;
export const TALLY = { value: 0, table: 48, count: 56, size: 64 } as const;

/** The functions that return a status, without their `lorepack_` prefix. */
type FunctionName =
  | `field_${"enum_values" | "info"}`
  | "file_borrow"
  | "filter_new"
  | "list_at"
  | "map_get"
  | `pack_${"built_languages" | "closest_language"}`
  | `pack_${"bind" | "fingerprint" | "from_files" | "info" | "languages" | "table" | "table_at" | "warm_up_search"}`
  | `pack_verify_${"data" | "language"}`
  | `pack_with_${"closest_language" | "language" | "language_file"}`
  | `query_${"count" | "count_by" | "new" | "new_prepared" | "rows" | "sort" | "within"}`
  | `record_${"field_at" | "field_count" | "key" | "label" | "read" | "select"}`
  | `record_set_${"clear" | "contains" | "from_keys" | "insert" | "len" | "remove"}`
  | `search_${"completions" | "count" | "count_by" | "count_by_table" | "hits" | "is_near" | "new"}`
  | `search_${"exact" | "filter" | "filter_prepared" | "paths" | "sort" | "tab" | "through" | "within"}`
  | `table_${"field" | "fingerprint" | "get" | "get_many"}`
  | `text_${"format" | "language"}`;

/** What the WebAssembly instance exports. */
export type Exports = Record<`lorepack_${FunctionName}`, (...parameters: number[]) => Status> & {
  memory: WebAssembly.Memory;
  lorepack_abi_version?(): number;
  lorepack_free(owned: Pointer): void;
  lorepack_last_error(): Pointer;
  lorepack_text_form(text: Pointer, count: bigint, out: Pointer): Status;
  lorepack_room_new(len: number): Pointer;
  lorepack_room_release(): Pointer;
};
