import { closeSync, openSync, readSync } from "node:fs";
import { Failure } from "../../core/protocol/failure.ts";
import { decodeFile } from "../../core/protocol/text/decode.ts";
import { cleanLineEnds } from "../../core/protocol/text/plain-text.ts";

const MAX_MIB = 8;
const MAX_BYTES = MAX_MIB * 2 ** 20;

/** A text file that the user named, or standard input for `-`. No more than the limit is ever read. */
export function readUserText(path: string): string {
  const name = path === "-" ? "standard input" : path;
  const bytes = firstBytes(path, MAX_BYTES + 1);
  if (bytes.length > MAX_BYTES)
    throw new Failure(`${name} is larger than ${MAX_MIB} MiB. Put it in the project, and name it in a shorter text.`);
  return cleanLineEnds(decodeFile(bytes, name));
}

function firstBytes(path: string, limit: number): Buffer {
  let fd = 0;
  try {
    if (path !== "-") fd = openSync(path, "r");
    const chunks: Buffer[] = [];
    for (let size = 0; size < limit; ) {
      const chunk = Buffer.allocUnsafe(64 * 1024);
      const read = readSync(fd, chunk);
      if (read === 0) break;
      chunks.push(chunk.subarray(0, read));
      size += read;
    }
    return Buffer.concat(chunks);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const fault = code === "ENOENT" ? "is not there" : code === "EISDIR" ? "is a folder" : `cannot be read (${code})`;
    throw new Failure(`${path} ${fault}. Name a text file, or - for standard input.`);
  } finally {
    if (fd !== 0) closeSync(fd);
  }
}
