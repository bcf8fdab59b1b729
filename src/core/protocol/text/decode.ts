import { Failure } from "../failure.ts";

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** A file that a person saved. Read leniently, one in another encoding would lose its accents in silence. */
export function decodeFile(bytes: Uint8Array, place: string): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new Failure(`${place}: it is not UTF-8 text. Save it as UTF-8.`);
  }
}
