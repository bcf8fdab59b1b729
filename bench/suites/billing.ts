// The same work through `rounds` on its defaults, one plain Claude Code session, and a shell loop of such sessions.
import { project } from "../../test/support/project.ts";
import { type Asked, endTurn, say, scriptedModel, shell } from "../../test/support/scripted-model.ts";
import { onTestFinished } from "../lib/lifetime.ts";
import { billedTokens } from "../lib/prompt-cache.ts";
import { figure, type Options, printTable } from "../lib/table.ts";

const range = (count: number): number[] => Array.from({ length: count }, (_, n) => n + 1);
const titleOf = (item: number): string => `Add part ${item} from notes/${item}.txt`;

/** Each item reads 24 KB, edits and tests. */
const stepsOf = (item: number) => [
  shell(`cat notes/${item}.txt`),
  shell(`echo 'export const part = ${item};' > part-${item}.js`),
  shell("npm test"),
];

const filesFor = (items: number): Record<string, string> => ({
  "package.json": JSON.stringify({ name: "parts", type: "module", scripts: { test: "node --test" } }),
  "parts.test.js": 'import test from "node:test";\ntest("it loads", () => {});\n',
  "CLAUDE.md": range(60)
    .map((n) => `- Rule ${n}: keep each module small, and test what it exports.\n`)
    .join(""),
  "plan.md": `# Add the parts\n\n${range(items)
    .map((item) => `- [ ] ${titleOf(item)}\n`)
    .join("")}`,
  ...Object.fromEntries(
    range(items).map((item) => [
      `notes/${item}.txt`,
      range(400)
        .map((line) => `${`Part ${item}, note ${line}: what it has to do`.padEnd(59, ".")}\n`)
        .join(""),
    ]),
  ),
});

async function start(items: number, script: (asked: Asked) => unknown) {
  const model = await scriptedModel(script);
  onTestFinished(model.close);
  const env = { ROUNDS_SANDBOX: undefined };
  return { model, p: await project({ model, env, files: filesFor(items), git: true, init: false, inPlace: false }) };
}

const bill = (requests: Asked[]): number => billedTokens(requests.map(({ body }) => body));

/** One `claude -p` for each group of items. */
async function plain(items: number, groups: number[][], flags: string[] = []): Promise<number> {
  let replies: unknown[] = [];
  const { p, model } = await start(items, () => replies.shift() ?? say("Done."));
  for (const group of groups) {
    replies = group.flatMap(stepsOf);
    const input = group.map(titleOf).join("\n");
    const { exitCode, all } = await p.exec(
      "claude",
      ["-p", "--permission-mode", "acceptEdits", "--allowedTools", "Bash", ...flags],
      { input },
    );
    if (exitCode !== 0 || replies.length > 0) throw new Error(all);
  }
  return bill(model.requests);
}

async function rounds(items: number, goal: string[]): Promise<{ work: number; all: number }> {
  const { p, model } = await start(items, ({ agent, task: ref, step, briefing }) => {
    const end = (message: object) => endTurn({ summary: "Done", messages: [{ ref, ...message }] });
    if (!agent) return say("Ready.");
    if (agent === "reviewer")
      return step === 0 ? shell("npm test") : end({ type: "task-review", subject: "It works", verdict: "approve" });
    const item = Number(/## Your task.*?> (?:Add part (\d+)|\w)/s.exec(briefing)?.[1]);
    return (
      (item && stepsOf(item)[step]) || end({ type: "task-done", subject: `Add ${item ? `part ${item}` : "the parts"}` })
    );
  });
  await p.ok("run", ...goal, "--yes");
  const parts = (await p.git("ls-tree", "--name-only", "rounds/T-001")).match(/^part-/gm);
  const [{ proof }] = await p.tasks();
  if (parts?.length !== items || proof !== "verified") throw new Error(await p.ok("report"));
  return { work: bill(model.requests.filter(({ agent }) => agent !== "reviewer")), all: bill(model.requests) };
}

export default async function billing({ quick }: Options): Promise<void> {
  const items = quick ? 3 : 20;
  const each = range(items).map((item) => [item]);
  const plan = (await rounds(items, ["--file", "plan.md"])).all;
  const small = await rounds(1, [titleOf(1)]);
  const [session, loop] = [await plain(items, [range(items)]), await plain(items, each)];
  const trimmed = await plain(items, each, ["--tools", "Bash,Read,Edit,Write"]);
  const once = await plain(1, [[1]]);
  const row = (Work: string, ours: number, Against: string, theirs: number, target?: number) => ({
    ...{ Work, rounds: figure(ours), Against, Theirs: figure(theirs) },
    Measured: `${(ours / theirs).toFixed(2)}×`,
    Target: target && `≤ ${target}×`,
    Met: target && (ours / theirs <= target ? "yes" : "**no**"),
  });
  const long = `A plan of ${items} items, review included`;
  printTable([
    row(long, plan, "one session", session, 0.6),
    row(long, plan, "a loop of sessions", loop, 1.05),
    row(long, plan, "a loop with four tools", trimmed),
    row("One small goal, before its review", small.work, "one session", once, 1),
    row("One small goal, review included", small.all, "one session", once),
  ]);
}
