import type { Pointer } from "./abi.js";
import { PackError } from "./error.js";
import type { Native } from "./native.js";

/**
 * A filter that has been checked against a table, and is not parsed again when it runs. It serves
 * every language of its pack, and needs no closing.
 */
export class Prepared {
  /** @internal */
  constructor(
    private readonly native: Native,
    private readonly pointer: Pointer,
    /** The filter as it was written. */
    readonly text: string,
  ) {
    native.freeWith(this, pointer);
  }

  /** Lets Node's console print the filter without the library's memory. */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return `Prepared(${this.text})`;
  }

  /**
   * Returns its address in the memory of `native`.
   *
   * @internal
   */
  addressIn(native: Native): Pointer {
    // The library cannot check this, since an address in another instance means nothing to it.
    if (this.native !== native) {
      throw new PackError("InvalidArgument", "the filter was prepared for another pack; prepare it again");
    }
    return this.pointer;
  }
}
