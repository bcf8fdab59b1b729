import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { shellWords } from "../../src/core/protocol/text/shell-words.ts";
import { readTree } from "../../src/system/files/file-tree.ts";
import { project } from "../support/project.ts";
import { scratch } from "../support/scratch.ts";
import { newMachine, ROOT, tryOut } from "./package.ts";

const SLOW = { timeout: 600_000 };
const SCRIPT = join(ROOT, "install.sh");

test("it is clean under shellcheck", async () => {
  const p = await project({ init: false });
  expect(await p.exec("shellcheck", [SCRIPT], { env: { PATH: process.env.PATH } })).toMatchObject({
    exitCode: 0,
    all: "",
  });
});

test("from a checkout it installs in the home folder and says so; --force touches no live state", SLOW, async () => {
  const machine = await newMachine();
  const { p, run, checkout } = machine;
  const home = join(p.folder, "my home");
  const install = (...args) => run("bash", [join(checkout, "install.sh"), ...args], { env: { HOME: home } });
  const rounds = join(home, ".local/bin/rounds");
  const first = await install("--yes", "--dest", "the team", "--plugins", "", "--skills-global=backup");
  expect(first).toContain(`in your home folder: ${home}/.local/bin`);
  expect(first).toMatch(/Skills for all your projects, in your home folder.*export PATH=/s);
  expect([join(home, ".claude/skills/recruit"), p.at("the team/plugins")].map(existsSync)).toEqual([true, false]);
  expect(await p.git("-C", checkout, "status", "--porcelain", "--ignored")).toBe("");

  await run(rounds, ["task", "add", "Keep me", "--assignee", "user"]);
  await run(rounds, ["cancel", "T-001"]);
  for (const file of ["../.claude/skills/report/SKILL.md", "agents/recruiter/role.md"])
    appendFileSync(p.at("the team", file), "Mine.\n");
  const live = () =>
    [...readTree(p.at("the team"))].filter(([path]) => /^(agents|chatrooms|tasks|bot\/journal)/.test(path));
  const before = live();
  await install("--force", "--dest=the team");
  expect(live()).toEqual(before);
  expect(["SKILL.md", "SKILL.md.bak"].map((name) => p.read(`.claude/skills/report/${name}`).includes("Mine."))).toEqual(
    [false, true],
  );
  expect(readdirSync(join(p.home, "tmp")).filter((name) => name.startsWith("rounds-install"))).toEqual([]);

  rmSync(p.at("the team"), { recursive: true });
  await run(rounds, ["init"]);
  await tryOut(machine, rounds);
  const [, removal] = /To remove the command too: (.*)/.exec(await run(rounds, ["uninstall"]));
  await run("sh", ["-c", removal]);
  expect(existsSync(rounds)).toBe(false);
});

test.runIf(process.platform === "linux")(
  "piped to bash on a terminal, it takes the pinned ref and asks two questions",
  SLOW,
  async () => {
    const machine = await newMachine();
    const { p, checkout, url } = machine;
    writeFileSync(join(checkout, "scripts/build.js"), "throw new Error('after the pinned ref');");
    await p.git("-C", checkout, "commit", "-qam", "Break");
    const plugins = scratch({ "extra/plugin.yaml": "name: extra\ncommands: {go: {run: 'true'}}\n" });
    p.write("package.json", '{"scripts": {"test": "true"}}');
    const options = shellWords(["--template-repo", `${url}#v1`, "--plugins-repo", plugins.path]);
    const terminal = p.exec("script", ["-qec", `cat ${shellWords([SCRIPT])} | bash -s -- ${options}`, "/dev/null"], {
      stdin: "pipe",
    });
    const answers = ["agent system\n", "discord-huddle, extra\n"];
    terminal.stdout.on("data", (text) => /\? \[[\w-]+\] $/.test(String(text)) && terminal.stdin.write(answers.shift()));
    const { exitCode, all } = await terminal;
    expect(exitCode, all).toBe(0);
    expect(all.match(/\? \[/g)).toHaveLength(2);
    expect(readdirSync(p.at("agent system/plugins"))).toEqual(["discord-huddle", "extra"]);
    await tryOut(machine, join(p.home, ".local/bin/rounds"));
  },
);

test("what cannot work is refused before anything is written", async () => {
  const p = await project({ init: false });
  await p.git("init", "-q", join(p.folder, "empty"));
  for (const [args, code, text] of [
    [["--help"], 0, "--skills-global=MODE"],
    [["--dset", "x"], 2, "--dset is not an option"],
    [["--dest"], 2, "--dest needs a value"],
    [["--dest", "--yes"], 2, "--dest needs a value"],
    [["--skills-global=maybe"], 2, 'not "maybe"'],
    [["--template-repo", join(p.folder, "none")], 1, "could not be fetched"],
    [["--template-repo", join(p.folder, "empty#v9")], 1, 'no branch, tag or commit "v9"'],
  ]) {
    expect(await p.exec("bash", [SCRIPT, ...args])).toMatchObject({
      exitCode: code,
      all: expect.stringContaining(text),
    });
  }
  expect((await p.exec("bash", [], { input: readFileSync(SCRIPT) })).all).toContain(
    "Name one with --template-repo URL.",
  );
  expect((await p.exec("/bin/bash", [SCRIPT], { env: { PATH: p.folder } })).all).toContain("needs Node.js 20.19");
  expect([readdirSync(p.path), existsSync(join(p.home, ".local"))]).toEqual([[], false]);
});
