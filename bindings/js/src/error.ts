/** The names of the C library's statuses, in order. The first is status 1. */
const CODES = [
  "NotFound",
  "InvalidArgument",
  "OutOfRange",
  "Io",
  "BadFile",
  "NewerFormat",
  "Replaced",
  "NoLanguage",
  "UnknownName",
  "WrongType",
  "IsNull",
  "BadQuery",
  "Misfit",
  "Internal",
  "WrongPack",
] as const;

export type ErrorCode = (typeof CODES)[number];

/** The error that is thrown when a pack cannot be opened, read, queried or searched. */
export class PackError extends Error {
  override readonly name = "PackError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function codeOf(status: number): ErrorCode {
  return CODES[status - 1] ?? "Internal";
}
