import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { Failure } from "../core/protocol/failure.ts";
import type { Workspace } from "../store/workspace.ts";
import type { Access } from "./access.ts";
import { actionsOn } from "./actions.ts";
import { attachment, MAX_UPLOAD_MB } from "./attachments.ts";
import { streamChanges } from "./changes.ts";
import { DOCUMENT, INERT_POLICY, PAGE_POLICY } from "./document.ts";
import { failureText } from "./failure-text.ts";
import { readsOf } from "./reads.ts";

const HEADERS = {
  "Cache-Control": "no-store",
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
};

export function appFor(workspace: Workspace, access: Access): Hono {
  const app = new Hono();
  app.use((c, next) => {
    for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
    c.header("Content-Security-Policy", INERT_POLICY);
    return next();
  });
  app.use(access.check);
  app.onError((error, c) => {
    if (error instanceof Failure) return c.text(failureText(error.message, error.advice), 422);
    return c.text(`That failed, and nothing that was recorded is lost: ${error.message}`, 500);
  });

  app.get("/", (c) => c.html(DOCUMENT, 200, { "Content-Security-Policy": PAGE_POLICY }));
  app.get("/changes", (c) => streamChanges(c, workspace));
  app.get("/attachment", (c) => attachment(c, workspace));
  for (const [name, read] of Object.entries(readsOf(workspace)))
    app.get(`/api/${name}`, async (c) => c.body(JSON.stringify(await read(c.req.query())), 200, JSON_TYPE));

  const limit = bodyLimit({
    maxSize: MAX_UPLOAD_MB * 2 ** 20,
    async onError(c) {
      // A client that is still sending when the connection closes sees a network error, and not this text.
      await c.req.raw.body?.pipeTo(new WritableStream()).catch(() => {});
      return c.text(`Nothing was posted. A message and its files may be ${MAX_UPLOAD_MB} MB at most.`, 413);
    },
  });
  for (const [name, action] of Object.entries(actionsOn(workspace)))
    app.post(`/api/${name}`, limit, async (c) => {
      const isForm = c.req.header("content-type")?.startsWith("multipart/form-data");
      const given = await (isForm ? c.req.parseBody() : c.req.json()).catch(() => undefined);
      return c.body(JSON.stringify(await action(given)), 200, JSON_TYPE);
    });
  return app;
}

const JSON_TYPE = { "Content-Type": "application/json" };
