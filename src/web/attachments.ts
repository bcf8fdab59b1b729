import { createReadStream } from "node:fs";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { Readable } from "node:stream";
import type { Context } from "hono";
import { attachmentPath } from "../api/dashboard/rooms.ts";
import { Failure } from "../core/protocol/failure.ts";
import { cite } from "../core/protocol/text/plain-text.ts";
import type { Workspace } from "../store/workspace.ts";
import { imageType } from "./image-type.ts";

export const MAX_UPLOAD_MB = 25;

/** Always a download, which a browser never shows as a page. An `<img>` still draws it, and runs no script. */
export function attachment(c: Context, workspace: Workspace): Response {
  const { message = "", name = "" } = c.req.query();
  const file = createReadStream(attachmentPath(workspace, message, name));
  const saveAs = encodeURIComponent(basename(name)).replaceAll("'", "%27");
  return c.body(Readable.toWeb(file) as ReadableStream, 200, {
    "Content-Type": imageType(name) ?? "application/octet-stream",
    "Content-Disposition": `attachment; filename*=UTF-8''${saveAs}`,
  });
}

/** Puts uploaded files on disk for as long as `use` takes. */
export async function withUploads<T>(files: File[], use: (paths: string[]) => T): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "rounds-upload-"));
  try {
    const paths: string[] = [];
    for (const [n, file] of files.entries()) {
      const name = basename(file.name);
      if (/^\.*$/.test(name)) throw new Failure(`Nothing was posted. ${cite(file.name)} is no name for a file.`);
      const path = join(folder, String(n), name);
      await mkdir(join(folder, String(n)));
      await writeFile(path, Buffer.from(await file.arrayBuffer()));
      paths.push(path);
    }
    return use(paths);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
