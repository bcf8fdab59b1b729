import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { shell } from "../support/scripted-model.ts";
import { sandboxed, sandboxTest } from "../system/sandbox/support.ts";
import { put, stage } from "./stage.ts";

sandboxTest("Codex's sandbox hides keys and secret variables, and writes the granted folders", async () => {
  const at = await stage("codex");
  put(join(at.home, ".ssh/id_ed25519"), "private");
  put(join(at.home, ".netrc"), "private");
  put(join(at.home, "granted/old"), "");
  process.env.STRIPE_KEY = "private";
  const line = "touch made ~/granted/new; cat ~/.ssh/id_ed25519 ~/.netrc; echo $STRIPE_KEY $OPENAI_API_KEY";

  const { requests } = await at.run([shell(line)], sandboxed(at, "sandbox", { write: ["~/granted"] }));

  expect(requests[1].results[0]).not.toMatch(/private|dummy-key/);
  expect([at.has("made"), existsSync(join(at.home, "granted/new"))]).toEqual([true, true]);
});
