import { expect, test } from "vitest";
import { refuseLeaks } from "../../../src/system/git/leaks.ts";
import { guardProject, redact } from "../../../src/system/secrets/redact.ts";
import { add, author, briefings, FIRST_TIME, statuses } from "../../engine/work.ts";
import { project } from "../../support/project.ts";
import { project as gitProject, write } from "../git/fixture.ts";

const [KEY, OLD_KEY] = ["q8Zr2LmX9vKd4TnB7wYc1HsJ6pGf3RaU5eNo", "5eNoq8Zr2LmX9vKd4TnB7wYc1HsJ6pGf3RaU"].map(
  (key) => `ghp_${key}`,
);
const FILES = { ".gitignore": ".env\n", ".env": "PAY_SECRET=pay-9f8e7d6c\n", "old.js": OLD_KEY };

async function withTask(lines) {
  const p = await project({ git: true, files: FILES, agents: { alice: author(lines) } });
  p.write(`${p.home}/key`, KEY);
  await add(p, "Pay", "alice");
  return p;
}

const everyObject = (p) => p.git("cat-file", "--batch-all-objects", "--batch");
const LEAKS_ONCE = `cp old.js moved.js; if ${FIRST_TIME}; then cut -d= -f2 "$ROUNDS_WORKSPACE/../.env" > pay.js; cp "$HOME/key" hub.js
else echo process.env.PAY_SECRET > pay.js; echo ghp_EXAMPLE${KEY.slice(11)} > hub.js; fi`;

test("a secret in isolated work reaches no commit, and its author is told the way out", async () => {
  const p = await withTask(LEAKS_ONCE);
  await p.ok("run", "--isolate");
  expect(briefings(p, "alice")[1]).toMatch(/put a secret.*hub\.js\s.*pay\.js\s.*EXAMPLE/s);
  expect(await p.git("show", "rounds/work:moved.js")).toBe(OLD_KEY);
  expect(await everyObject(p)).not.toMatch(new RegExp(`pay-9f8e7d6c|${KEY}`));
});

test("an env file that an agent writes is committed with its settings, and without a secret that it generated", async () => {
  const p = await withTask(`cp "$HOME/settings" .env.test
if ${FIRST_TIME}; then cp "$HOME/generated" .env.local; else rm .env.local; fi`);
  p.write("../home/settings", "PORT=3000\nJWT_SECRET=not-a-real-secret\nMAP_KEY=Zr2Lw5Q8hN3xV7kP1bT4 # gitleaks:allow");
  p.write("../home/generated", "SESSION_SECRET=7c1e94b05fa3d8269be0\n");
  await p.ok("run", "--isolate");
  expect(briefings(p, "alice")[1]).toMatch(/put a secret.*\.env\.local\s.*\.env\.example/s);
  expect(await p.git("show", "rounds/work:.env.test")).toMatch(/=3000.*=not-a-real-secret.*=Zr2L/s);
  expect(await everyObject(p)).not.toContain("7c1e94b05fa3d8269be0");
});

test("the dotfiles below .envs are env files", async () => {
  const { top } = await gitProject({ ".gitignore": ".envs", ".envs/.production/.django": FILES[".env"] });
  guardProject(top);
  expect(redact("Use pay-9f8e7d6c")).toBe("Use [redacted]");
});

test("a goal or a revision that loses a secret says so", async () => {
  const p = await project({ git: true, files: FILES, agents: { alice: author("date +%N > a.txt") } });
  p.write("plan.md", "- [ ] Pay with pay-9f8e7d6c\n- [ ] Refund with pay-9f8e7d6c\n");
  for (const args of [
    ["run", "Pay with pay-9f8e7d6c"],
    ["revise", "T-001", `Use ${KEY}`],
    ["run", "--file", "plan.md"],
  ])
    expect((await p.rounds(...args)).stderr.match(/replaced with \[redacted\]/g)).toHaveLength(1);
});

test("in place its author is told too, and what is then landed is clean", async () => {
  const p = await withTask(LEAKS_ONCE);
  await p.ok("run");
  expect(briefings(p, "alice")[1]).toMatch(/hub\.js: a key that begins with ghp_.*pay\.js: PAY_SECRET of \.env/s);
  await p.ok("land", "--yes");
  expect(await p.git("log", "-p")).not.toMatch(new RegExp(`pay-9f8e7d6c|${KEY}`));
});

test.each(["", "a", "us"])("a value of .env is found in Base64, after %j", async (before) => {
  const { repo, top } = await gitProject({ ".gitignore": ".env", ".env": FILES[".env"] });
  guardProject(top);
  const encoded = btoa(`${before}pay-9f8e7d6c\n`);
  write(top, { "secret.yaml": encoded });
  await expect(refuseLeaks(repo, ["secret.yaml"], "HEAD")).rejects.toThrow("PAY_SECRET of .env");
  expect(redact(encoded)).toContain("[redacted]");
});

test("a key that stays in place holds up no task, and is not committed", async () => {
  const p = await withTask('cp "$HOME/key" hub.js');
  await p.ok("run");
  expect(await statuses(p)).toEqual(["done"]);
  expect((await p.rounds("land", "--yes")).stderr).toMatch(/Nothing was committed.*hub\.js: a key/);
});

test("uncommitted changes with a key are not taken along until it is gone", async () => {
  const p = await withTask("cp old.js new.js");
  p.write("old.js", KEY);
  expect((await p.rounds("run", "--isolate", "--take-changes")).all).toMatch(/old\.js: a key.*Take it out/);
  expect(await p.git("log", "--all", "-p")).not.toContain(KEY);
  p.write("old.js", "process.env.KEY");
  await p.ok("run", "--isolate", "--take-changes");
  expect(await p.git("show", "rounds/work:new.js")).toBe("process.env.KEY");
});
