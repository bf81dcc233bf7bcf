// Reads the files in a pack's folder, which is on a server or, in Node, on the disk.

import { PackError } from "./error.js";
import { exists, read, toUrl } from "./load.js";

export class Folder {
  private readonly url: URL;

  /**
   * A pack's files keep their names across deploys, so a cached copy is never used unless the
   * server confirms it. That is what "no-cache" means, and it costs no download if the file is
   * unchanged.
   */
  constructor(
    location: URL | string,
    private readonly cache: RequestCache = "no-cache",
  ) {
    this.url = new URL(toUrl(location));
  }

  data(): Promise<BufferSource> {
    return this.file("data.lore", "");
  }

  texts(tag: string): Promise<BufferSource> {
    return this.file(`text.${tag}.lore`, `; is \`${tag}\` one of the manifest's languages?`);
  }

  hasTexts(tag: string): Promise<boolean> {
    return exists(this.urlOf(`text.${tag}.lore`), this.cache);
  }

  /**
   * Runs `open`. If the files are damaged or do not belong together, runs it once more without the
   * cache. A deploy can land between two requests, and a server that compares dates can confirm an
   * outdated copy.
   */
  async retrying<T>(open: (folder: Folder) => Promise<T>): Promise<T> {
    try {
      return await open(this);
    } catch (error) {
      if (!isBadFile(error)) throw error;
      return open(this.uncached());
    }
  }

  /** Returns the same folder, set to download its files even if they are cached. */
  uncached(): Folder {
    return new Folder(this.url, "reload");
  }

  /** Reads a file. If that fails, `advice` is appended to the error's message. */
  private file(name: string, advice: string): Promise<BufferSource> {
    return read(this.urlOf(name), advice, this.cache);
  }

  private urlOf(name: string): URL {
    const url = new URL(this.url);
    const folderPath = url.pathname.replace(/\/$/, "");
    url.pathname = `${folderPath}/${encodeURIComponent(name)}`;
    return url;
  }
}

export function isBadFile(error: unknown): boolean {
  return error instanceof PackError && error.code === "BadFile";
}
