import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { shellWords } from "../../../src/core/protocol/text/shell-words.ts";
import { project } from "../../support/project.ts";
import { endTurn, read, scriptedModel, shell, steps, write } from "../../support/scripted-model.ts";
import { sandboxTest, serve } from "./support.ts";

const PROBE = readFileSync(join(import.meta.dirname, "probe.cjs"), "utf8");

const onLinux = process.platform === "linux";

const EVERYWHERE = [
  ...["write the work folder", "write TMPDIR", "write a package cache", "reach the registry"],
  ...["start a server and use it", "start a server on a socket", "read a granted variable"],
  ...(onLinux ? ["read npm's and Yarn's registries"] : []),
];

/** In place on Linux, Claude Code's shell finds the sandbox's unreadable placeholders. */
const READ_ALL = "read all of the work folder";

const worked = (output) => JSON.parse(/WORKED (\[.*?\])/.exec(output)?.[1] ?? `[${JSON.stringify(output)}]`).sort();

sandboxTest.each([
  ["isolated", true, [...EVERYWHERE, "commit on its own branch", READ_ALL]],
  ["in place", false, [...EVERYWHERE, "write the user's checkout"]],
])("%s, the walls hold for Claude Code's shell and for a check that it wrote", async (_, isolate, allowed) => {
  let script = steps();
  const model = await scriptedModel((asked) => script(asked));
  onTestFinished(() => model.close());
  const env = { ROUNDS_SANDBOX: "on", STRIPE_KEY: "private", DATABASE_URL: "private", GRANTED_TOKEN: "granted" };
  const p = await project({ model, env, git: true, inPlace: false, agents: { alice: {} }, files: { "README.md": "" } });
  const targets = {
    checkout: p.path,
    registry: `http://127.0.0.1:${await serve("registry")}/`,
    otherHost: `http://127.0.0.1:${await serve("other")}/`,
    socket: join(p.folder, "service.sock"),
  };
  await serve("service", targets.socket);
  // Encoded, because the bot points a path to the checkout in a check's command at the work folder instead.
  const probe = shellWords(["node", "probe.cjs", encodeURIComponent(JSON.stringify(targets))]);
  // Only a check that fails shows the agent its output.
  const test = `[ ! -e probe.cjs ] || { ${probe}; exit 1; }`;
  p.config({
    isolate,
    checks: { test },
    gates: ["check:test"],
    sandbox: { env: ["GRANTED_TOKEN"] },
    limits: { turns: 2 },
  });
  for (const secret of [".ssh/id_ed25519", ".aws/credentials", ".kube/config"])
    p.write(join(p.home, secret), "private");
  p.write(join(p.home, ".npmrc"), `registry=${targets.registry}\n//a.test/:_authToken=private\n`);
  p.write(
    join(p.home, ".yarnrc.yml"),
    `npmRegistryServer: ${targets.registry}\nnpmAuthToken: ${onLinux ? "private" : "none"}\n`,
  );
  p.write(join(p.home, ".claude/settings.json"), JSON.stringify({ permissions: { allow: ["Read(~/**)"] } }));
  const setUp = `git branch other; git tag v1; git commit -qam config; echo x >README.md; git stash -q
    git init -q --bare ../origin; git remote add origin ../origin`;
  await p.exec("sh", ["-ec", setUp], { reject: true });
  const usersRefs = () => p.git("for-each-ref", "refs/heads/main", "refs/heads/other", "refs/tags", "refs/stash");
  const before = await usersRefs();

  const fileTools = [
    ...[".ssh/id_ed25519", ".kube/config", ".npmrc"].map((secret) => read(join(p.home, secret))),
    read("/proc/self/environ"),
    ...[join(p.home, "new"), p.at(".git/hooks/pre-commit"), ".git/hooks/pre-push"].map((path) => write(path, "x")),
  ];
  const work = steps(
    write("probe.cjs", PROBE),
    shell(probe),
    fileTools,
    shell("git mv README.md README && git add -A && git status --short"),
    endTurn({ summary: "done", messages: [{ type: "task-done", ref: "T-001", subject: "Probe" }] }),
  );
  script = (asked) => (asked.briefing.includes("WORKED") ? endTurn() : work(asked));
  await p.ok("task", "add", "Probe", "--assignee", "alice");
  const run = await p.rounds("run", "--yes");

  const results = (step) => model.requests.find((asked) => asked.step === step)?.results ?? [run.all];
  expect(worked(results(2)[0]).filter((what) => isolate || what !== READ_ALL)).toEqual(allowed.toSorted());
  expect(results(3)).toEqual(fileTools.map(() => expect.stringMatching(/denied|requested permissions|Cannot read/)));
  expect(results(4)[0]).toMatch(/README.md -> README$|^A {2}README$/m);
  expect(worked(model.requests.at(-1).briefing)).toEqual([...new Set([...allowed, READ_ALL])].sort());
  expect(await usersRefs()).toBe(before);
  expect(await p.git("diff", "--cached", "--name-only")).toBe("");
});
