import { Failure } from "../failure.ts";

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** Decodes strictly: a file in another encoding would otherwise silently lose its accents. */
export function decodeFile(bytes: Uint8Array, place: string): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new Failure(`${place}: it is not UTF-8 text. Save it as UTF-8.`);
  }
}
