import fc from "fast-check";
import { expect, test } from "vitest";
import { literal, pieces } from "../../src/plugins/discord-huddle/discord-text.ts";
import { REPORT, script } from "../support/project.ts";
import { seeded } from "../support/sweep.ts";
import { huddle } from "./huddle.ts";

const agents = { alice: script(REPORT) };

async function aliceSays(p, subject, body = "") {
  await p.ok("send", "discord", "--as", "alice", "--subject", subject, "--body", body);
  await p.ok("bot");
}

test("a run posts each round's summary and each need once, though answers are lost and limited", async () => {
  const { p, discord, sync } = await huddle({}, { agents });
  const faults = ["lose", "429", "cut", "drop", undefined];
  let posts = 0;
  discord.fault = ({ method }) => (method === "POST" ? faults[posts++ % faults.length] : undefined);
  await p.ok("task", "add", "Ping @everyone [here](x)", "--assignee", "alice");
  await p.ok("task", "add", "Ship", "--assignee", "alice", "--depends-on", "T-001", "--gate", "approval");
  expect((await p.rounds("run")).exitCode).toBe(3);
  await sync();

  const posted = discord.posted();
  expect(posted.join("\n")).toContain("- T-001 done: Ping \\@everyone \\[here\\](x) (alice)");
  expect(posted.filter((text) => text.startsWith("**Round 1**"))).toHaveLength(1);
  expect(posted.filter((text) => text.includes("rounds approve T-002"))).toHaveLength(1);
  expect(new Set(posted).size).toBe(posted.length);
  expect(discord.violations).toEqual([]);
  expect(p.messages().filter(({ from }) => from.startsWith("plugin_"))).toEqual([]);
});

test("a post whose answer never came is not sent again after Discord has forgotten its nonce", async () => {
  const { p, discord, sync, trySync } = await huddle({}, { agents });
  await aliceSays(p, "Before the first sync");
  await sync();
  await aliceSays(p, "One");
  await aliceSays(p, "Two");
  discord.fault = ({ method }) => (method === "POST" ? "lose" : undefined);
  expect((await trySync()).stderr).toContain("Discord cannot be reached");
  discord.nonces.clear();
  discord.fault = () => undefined;
  await sync();
  expect(discord.posted()).toEqual(["**alice: One**", "**alice: Two**"]);
});

test("a long text goes in pieces, and one that Discord refuses holds up no other", async () => {
  const { p, discord, sync, trySync } = await huddle({}, { agents });
  await sync();
  await aliceSays(p, "forbidden");
  await aliceSays(p, "Long", "😀".repeat(2500));
  expect((await trySync()).stderr).toContain("blocked by automatic moderation");
  await sync();
  expect(discord.posted().join("")).toBe(`**alice: Long**\n${"😀".repeat(2500)}`);
  expect(discord.violations).toEqual([]);
});

test("a long rate limit is sat out between syncs", async () => {
  const { discord, trySync } = await huddle();
  discord.retryAfter = 3600;
  discord.fault = () => "429";
  for (let n = 0; n < 2; n++) expect((await trySync()).stderr).toContain("rate limit holds until");
  expect(discord.requests).toHaveLength(1);
});

test("pieces fit, lose nothing but white space, and cut no character or escape", () => {
  const run = fc.tuple(fc.constantFrom("a", " ", "\n", "\\", "*", "😀", "word "), fc.nat(1500));
  const runs = fc.array(run, { maxLength: 8 });
  const property = fc.property(runs, (runs) => {
    const text = runs.map(([unit, times]) => unit.repeat(times)).join("");
    const cut = pieces(literal(text));
    expect(cut.every((piece) => piece.length > 0 && piece.length <= 2000 && piece.isWellFormed())).toBe(true);
    const read = cut.map((piece) => piece.replaceAll(/\\(.)/g, "$1")).join("");
    expect(read.replaceAll(/\s/g, "")).toBe(text.replaceAll(/\s/g, ""));
  });
  fc.assert(property, seeded(200, 9));
});
