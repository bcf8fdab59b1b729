import { expect, test } from "vitest";
import { project } from "../support/project.ts";
import { freePort } from "./farm.ts";

test("without Redis, git or the right flags, a run and a worker say what is wrong", async () => {
  const p = await project({ git: true });
  const queue = ["--queue", `redis://:hunter2@127.0.0.1:${await freePort()}`];
  const noRedis = /^Redis at redis:\/\/:\*\*\*@127.0.0.1:\d+ cannot be used: connect ECONNREFUSED/;
  const worker = ["worker", ...queue, "--repo", "."];
  for (const [args, exitCode, text] of [
    [["run", ...queue, "--repo", "."], 1, noRedis],
    [["run", ...queue], 1, /The git remote origin cannot be used/],
    [["run", "--repo", "origin"], 2, /Add --queue/],
    [worker, 1, noRedis],
    [["worker", ...queue], 2, /--repo/],
    [[...worker, "--permissions", "bypas"], 2, /Did you mean "bypass"/],
    [[...worker, "--providers", "claude,manual"], 2, /"manual" is not known/],
    [[...worker, "--lease", "30"], 2, /such as 30s/],
    [[...worker, "--name", "../up"], 2, /cannot be a name/],
  ])
    expect(await p.rounds(...args)).toMatchObject({ exitCode, stderr: expect.stringMatching(text) });
  expect((await (await project()).rounds("run", ...queue)).stderr).toContain("needs a git repository");
});
