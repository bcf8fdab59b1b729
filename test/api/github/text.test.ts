import { expect, test } from "vitest";
import { excerpt } from "../../../src/api/github/checks.ts";
import { retryDelay, Unavailable } from "../../../src/api/github/client.ts";
import { issueNumber } from "../../../src/api/github/issue.ts";
import { readAddress } from "../../../src/api/github/repository.ts";
import { isTeams, visibleText } from "../../../src/api/github/writers.ts";

test.each([
  "https://github.com/acme/app.git",
  "https://me:secret@github.com/acme/app/",
  "git@github.com:acme/app.git",
  "ssh://git@github.com:22/acme/app",
])("the remote %s", (url) => expect(readAddress(url)).toEqual({ host: "github.com", name: "acme/app" }));

test("an issue is named by its number or its address", () => {
  const read = (given) => issueNumber(given, { name: "acme/app" });
  expect(["12", "#12", "https://github.com/Acme/app/issues/12#issuecomment-1"].map(read)).toEqual([12, 12, 12]);
  expect(() => read("https://github.com/other/app/issues/12")).toThrow("That issue is in other/app");
  expect(() => read("twelve")).toThrow("not an issue's number");
});

test("agents get only what a reader of the page sees", () => {
  expect(visibleText("a<!-- b\r\nc -->d `<!-- e -->`\n```\n<!-- f -->\n```\n<!-- never\nclosed")).toBe(
    "ad `<!-- e -->`\n```\n<!-- f -->\n```",
  );
});

test("quoting the team's reply does not make a comment the team's", () => {
  const reply = "Done.\n\n<!-- rounds:answer line-1 -->";
  expect([reply, `${reply.replaceAll(/^/gm, "> ")}\n\nNot quite.`].map((body) => isTeams({ id: 1, body }))).toEqual([
    true,
    false,
  ]);
});

test("a log is cut at its last error, without times and colours", () => {
  const log = ["setup", "\x1b[31mFAIL\x1b[0m", "##[error]Exit 1", "cleanup"].map(
    (line) => `2026-01-01T00:00:00.123Z ${line}`,
  );
  expect(excerpt(log.join("\r\n"))).toBe("setup\nFAIL\n##[error]Exit 1");
});

test.each([
  [undefined, [1000, 2000, 4000]],
  [60_000, [60_000, 120_000, 240_000]],
  [3_600_000, [3_600_000, 3_600_000, 3_600_000]],
])("retries back off, and never come before GitHub's own time of %s", (waitMs, delays) => {
  expect([1, 2, 3].map((failures) => retryDelay(new Unavailable("", waitMs), failures))).toEqual(delays);
});
