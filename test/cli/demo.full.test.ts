import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, until } from "../support/project.ts";
import { addressOf, served } from "../web/dashboard.ts";

const demoProject = (p) => {
  const folder = readdirSync(p.env.TMPDIR).find((name) => name.startsWith("rounds-demo-"));
  return join(p.env.TMPDIR, folder, "words");
};

test("the demo shows a failed check, a review and parallel work, and lands a program that runs", async () => {
  const p = await project({ init: false });
  const said = await p.ok("demo");

  expect(said).toMatch(/^The two agents of this demo are scripted, and no model is called/);
  expect(said).toMatch(/T-002 check:test failed.*T-002 check:test passed/s);
  expect(said).toContain("T-003 review:bob passed");
  expect(said).toMatch(/Merged into main.*^the +###$/ms);

  const events = readFileSync(join(demoProject(p), "system-agents/bot/journal.jsonl"), "utf8")
    .trim()
    .split("\n")
    .flatMap((line) => JSON.parse(line).events);
  const turns = events.map(({ kind }) => ({ "turn-started": "(", "turn-ended": ")" })[kind]).join("");
  expect(turns, "two turns are open at once").toContain("((");

  expect(readdirSync(p.path)).toEqual([]);
  expect(existsSync(join(p.home, ".config/rounds"))).toBe(false);
});

test("--ui opens the page, waits there for an answer and an approval, and stays open after the run", async () => {
  const p = await project({
    init: false,
    files: { browser: '#!/bin/sh\necho "$XDG_CONFIG_HOME" > "$0.config"\necho "$1" > "$0.opened"\n' },
  });
  chmodSync(p.at("browser"), 0o755);
  const demo = p.start(["demo", "--ui"], { env: { BROWSER: p.at("browser") } });
  const page = served(await addressOf(demo));

  const opened = await until(() => existsSync(p.at("browser.opened")) && p.read("browser.opened").trim());
  expect(opened, "a command line is no place for the token").not.toContain(new URL(page.url).searchParams.get("token"));
  expect(p.read("browser.config").trim(), "the browser keeps the user's profile").toBe(p.env.XDG_CONFIG_HOME);
  expect((await fetch(opened)).url).toBe(page.url);
  expect((await fetch(opened)).status).toBe(401);

  const need = (kind) =>
    until(async () => (await page.read("status")).needs.find((need) => need.kind === kind), 100_000);
  await page.act("respond", { verb: "approve", ref: (await need("approval")).ref });
  await page.act("respond", { verb: "answer", ref: (await need("question")).ref, words: "People who run it" });
  await until(async () => (await page.read("status")).tasks.done === 6, 100_000);

  await page.act("stop", {});
  await page.act("land", await page.read("landing", { goal: "T-001" }));
  expect(readFileSync(join(demoProject(p), "README.md"), "utf8")).toContain("People who run it");
}, 240_000);
