import { PACK_INFO, type Pointer, type Status, STR } from "./abi.js";
import { PackError } from "./error.js";
import { Folder, isBadFile } from "./folder.js";
import { wasmModule } from "./load.js";
import { Native } from "./native.js";
import { Reader } from "./reader.js";
import type { PackRecord } from "./record.js";
import { Search } from "./search.js";
import { Table } from "./table.js";

/** The contents of a file. They are copied. */
export type Bytes = ArrayBuffer | ArrayBufferView;

/** An open pack, in one language. It needs no closing. */
export class Pack {
  readonly name: string;
  /** The tag of the language in which texts are read, if there is one. */
  readonly language: string | undefined;
  /** The tag of the language that the others fall back on. */
  readonly defaultLanguage: string;
  private readonly tableCount: number;
  /** @internal */
  readonly reader: Reader;

  private constructor(
    native: Native,
    status: Status,
    /** Where `load` got it. */
    private folder?: Folder,
  ) {
    this.reader = new Reader(native, native.word(status));
    const info = native.check(native.c.lorepack_pack_info(this.reader.pack, native.out));
    this.name = native.string(info + PACK_INFO.name);
    this.language = native.string(info + PACK_INFO.language) || undefined;
    this.defaultLanguage = native.string(info + PACK_INFO.defaultLanguage);
    this.tableCount = native.u32(info + PACK_INFO.tableCount);
  }

  /** Opens a `data.lore` and any `text.TAG.lore`s, in the default language if it is among them, and else in the first. */
  static async open(data: Bytes, ...languages: Bytes[]): Promise<Pack> {
    const native = new Native(await WebAssembly.instantiate(await wasmModule()));
    return withFiles(native, [data, ...languages], (files) => {
      const status = native.c.lorepack_pack_from_files(native.u32(files), files + 4, languages.length, native.out);
      return new Pack(native, status);
    });
  }

  /**
   * Opens the pack in a folder on a server, or in Node on the disk. It gets the languages with these tags and starts in
   * the first, or else gets the default one. The server is asked whether any cached file is still current.
   */
  static async load(folder: URL | string, ...tags: string[]): Promise<Pack> {
    const source = new Folder(folder);
    const pack = await source.retrying((attempt) => Pack.fetchFrom(attempt, tags));
    pack.folder = source;
    return pack;
  }

  private static async fetchFrom(folder: Folder, tags: string[]): Promise<Pack> {
    const downloads = tags.map(async (tag) => ({ tag, texts: await folder.texts(tag) }));
    const [, data, languages] = await Promise.all([wasmModule(), folder.data(), Promise.all(downloads)]);
    let pack = await Pack.open(data);
    if (tags[0] === undefined) {
      return pack.withFetchedLanguage(pack.defaultLanguage, await folder.texts(pack.defaultLanguage));
    }
    for (const { tag, texts } of languages) pack = pack.withFetchedLanguage(tag, texts);
    return pack.withLanguage(tags[0]);
  }

  /**
   * The same data in another language, which is fetched from the folder that `load` was given unless the pack has it.
   * If a deploy has put texts there that this data cannot use, the error's code is `Replaced`: call `load` again.
   */
  async loadLanguage(tag: string): Promise<Pack> {
    if (!this.folder || this.languages.some((it) => isSameTag(it, tag))) return this.withLanguage(tag);
    try {
      return await this.folder.retrying(async (attempt) => this.withFetchedLanguage(tag, await attempt.texts(tag)));
    } catch (cause) {
      if (!isBadFile(cause)) throw cause;
      // This throws if the folder's own files are at fault.
      await Pack.fetchFrom(this.folder.uncached(), [tag]);
      const message = `the pack's data has been replaced since it was loaded: call \`Pack.load\` again to get \`${tag}\``;
      throw new PackError("Replaced", message, { cause });
    }
  }

  /** Like `withLanguageBytes`, and refuses a stray file that lies in the folder under the name of `tag`. */
  private withFetchedLanguage(tag: string, texts: Bytes): Pack {
    const built = this.builtLanguages;
    if (built && !built.some((it) => isSameTag(it, tag))) {
      throw new PackError("NoLanguage", `the pack has no language \`${tag}\`; choose from ${built.join(", ")}`);
    }
    const pack = this.withLanguageBytes(texts);
    const found = pack.language ?? "";
    if (!isSameTag(found, tag)) throw new PackError("BadFile", `text.${tag}.lore holds the language \`${found}\``);
    return pack;
  }

  /** The tags of the languages that it has the files of. */
  get languages(): string[] {
    const { native, pack } = this.reader;
    return native.list(native.c.lorepack_pack_languages(pack, native.out), STR.size, (tag) => native.string(tag));
  }

  /** The tags of all the languages that it was built with. A pack from lorepack 0.1.0 does not record them. */
  get builtLanguages(): string[] | undefined {
    const { native, pack } = this.reader;
    const status = native.c.lorepack_pack_built_languages(pack, native.out);
    const tags = native.list(status, STR.size, (tag) => native.string(tag));
    return tags.length > 0 ? tags : undefined;
  }

  /** A hash of the tables and values that all its targets share, texts aside, as `lorepack info` prints it. */
  get fingerprint(): string {
    const { native, pack } = this.reader;
    return native.stringUpToNul(native.check(native.c.lorepack_pack_fingerprint(pack, native.out)));
  }

  /** All its tables, in the order in which they were declared. */
  get tables(): Table[] {
    const { native, pack } = this.reader;
    const tableAt = (_: unknown, index: number): Table =>
      this.tableFrom(native.c.lorepack_pack_table_at(pack, index, native.out));
    return Array.from({ length: this.tableCount }, tableAt);
  }

  /** The same data in another of its `languages`. */
  withLanguage(tag: string): Pack {
    if (tag === this.language) return this;
    const { native, pack } = this.reader;
    return new Pack(
      native,
      native.c.lorepack_pack_with_language(pack, native.begin().putString(tag), native.out),
      this.folder,
    );
  }

  /** The same data in the language whose `text.TAG.lore` this is. The new pack keeps it among its `languages`. */
  withLanguageBytes(texts: Bytes): Pack {
    const { native, pack } = this.reader;
    const open = (files: Pointer): Pack =>
      new Pack(native, native.c.lorepack_pack_with_language_file(pack, native.u32(files), native.out), this.folder);
    return withFiles(native, [texts], open);
  }

  table(name: string): Table {
    const { native, pack } = this.reader;
    return this.tableFrom(native.c.lorepack_pack_table(pack, native.begin().putString(name), native.out));
  }

  /** Starts a search for what a player typed, in the tables with these names, or else in all. */
  search(typed: string, ...tables: string[]): Search<PackRecord> {
    return Search.of(this.reader, typed, tables);
  }

  /** Gathers the words that completions and near spellings need, which would otherwise delay the first of them. */
  warmUpSearch(): void {
    const { native, pack } = this.reader;
    native.check(native.c.lorepack_pack_warm_up_search(pack));
  }

  private tableFrom(status: Status): Table {
    return new Table(this.reader, this.reader.table(this.reader.native.check(status)));
  }
}

/** For generated code: checks that the pack fits `contract`, and gives its tables by name. */
export function bind(pack: Pack, contract: string, names: readonly string[]): unknown {
  const { native, pack: handle } = pack.reader;
  native.c.lorepack_free(
    native.word(native.c.lorepack_pack_bind(handle, native.begin().putString(contract), native.out)),
  );
  return Object.fromEntries(names.map((name) => [name, pack.table(name)]));
}

function isSameTag(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

/** Lends `work` an array of the library's files. */
function withFiles(native: Native, contents: Bytes[], work: (array: Pointer) => Pack): Pack {
  const files: Pointer[] = [];
  try {
    for (const bytes of contents) files.push(native.putFile(viewOf(bytes)));
    const array = native.begin().reserve(4 * files.length);
    files.forEach((file, index) => {
      native.setU32(array + 4 * index, file);
    });
    return work(array);
  } finally {
    for (const file of files) native.c.lorepack_free(file);
  }
}

function viewOf(bytes: Bytes): Uint8Array {
  if (typeof bytes === "string") throw new TypeError("expected a file's bytes; for a folder, call `Pack.load`");
  // Unlike a typed array, a DataView refuses what is not a buffer.
  const { buffer, byteOffset, byteLength } = ArrayBuffer.isView(bytes) ? bytes : new DataView(bytes);
  return new Uint8Array(buffer, byteOffset, byteLength);
}
