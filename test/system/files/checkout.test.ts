import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { destinationOf } from "../../../src/api/install/destination.ts";
import { localFolder } from "../../../src/store/local-folder.ts";
import { underOtherName } from "../../../src/store/workspace.ts";
import { Folder } from "../../../src/system/detect/folder.ts";
import { checkoutAbove, upToCheckout } from "../../../src/system/files/checkout.ts";
import { workArea } from "../../../src/system/sandbox/work-area.ts";
import { findEnvFiles } from "../../../src/system/secrets/env-files.ts";

/** Makes these files, and a folder for each name that ends in a slash. Returns a function that gives their paths. */
function tree(files: Record<string, string>): (path?: string) => string {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "checkout-")));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(name.endsWith("/") ? join(root, name) : dirname(join(root, name)), { recursive: true });
    if (!name.endsWith("/")) writeFileSync(join(root, name), text);
  }
  return (path = "") => join(root, path);
}

test("the nearest checkout is found, and a linked one names its git directory", () => {
  const at = tree({ ".git/HEAD": "", "a/b/": "", "linked/.git": "gitdir: ../.git/worktrees/linked\r\n" });
  expect(checkoutAbove(at("a/b"))).toEqual({ top: at(), gitDir: at(".git") });
  expect(upToCheckout(at("a/b"))).toEqual([at("a/b"), at("a"), at()]);
  expect(checkoutAbove(at("linked"))).toEqual({ top: at("linked"), gitDir: at(".git/worktrees/linked") });
});

test.each(["app/.git/", "app/.git"])("an empty %s ends no search for the checkout", (empty) => {
  const at = tree({ ".git/HEAD": "", ".env": "", "yarn.lock": "", "agents/bot/journal.jsonl": "", [empty]: "" });
  expect(checkoutAbove(at("app"))?.top).toBe(at());
  expect(workArea(at("app"), at("app")).top).toBe(at());
  expect(localFolder(at("app/team"), () => false)).toBe(at(".git/rounds/local/app%2Fteam"));
  expect(underOtherName(at("app"))).toBe(at("agents"));
  expect(destinationOf(at("app"), undefined, false).root).toBe(at("agents"));
  expect(new Folder(at("app"), [], () => {}).above(["yarn.lock"])).toEqual({ up: "..", file: "yarn.lock" });
  expect(findEnvFiles(at("app"))).toEqual([at(".env")]);
});

test("an empty .git above a project makes no checkout of it", () => {
  const at = tree({ ".git/": "", ".env": "", "yarn.lock": "", "app/": "" });
  expect(checkoutAbove(at("app"))).toBeUndefined();
  expect(new Folder(at("app"), [], () => {}).above(["yarn.lock"])).toBeUndefined();
  expect(findEnvFiles(at("app"))).toEqual([]);
});
