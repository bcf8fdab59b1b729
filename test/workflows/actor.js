// A scripted agent. It looks its turn up in a play: `{"<start of the task's title>": {"<agent or work>": [step, …]}}`.
// Each turn on that title takes the next step, and the last step repeats. With no step it reports done, or approves.
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";

const { ROUNDS_AGENT: agent, ROUNDS_TASK: task } = process.env;
const [playFile, logFile] = process.argv.slice(2);
const briefing = readFileSync(0, "utf8");
const [, heading = "", title = "plan"] = /^## (Your task|T-\d+, by).*\n(?:[^>].*\n)*> (.*)/m.exec(briefing) ?? [];
const part = heading === "Your task" ? "work" : agent;

const earlier = existsSync(logFile) ? readFileSync(logFile, "utf8").trim().split("\n").map(JSON.parse) : [];
const [, scene] =
  Object.entries(JSON.parse(readFileSync(playFile, "utf8"))).find(([start]) => title.startsWith(start)) ?? [];
const steps = scene?.[part] ?? [{}];
const step = steps[earlier.filter((turn) => turn.title === title && turn.part === part).length] ?? steps.at(-1);
const files = readdirSync(".", { recursive: true }).filter((file) => !/^(\.|system-agents)/.test(file));
appendFileSync(logFile, `${JSON.stringify({ agent, task, title, part, briefing, files })}\n`);

/** Becomes `rounds send`, which saves starting Node again. */
function send({ type, ref = task, body = "", ...fields }) {
  const text = (value) => (typeof value === "string" ? value : JSON.stringify(value));
  const set = Object.entries(fields).flatMap(([key, value]) => ["--set", `${key}=${text(value)}`]);
  process.argv.splice(2, 2, "send", "--type", type, "--ref", ref, "--subject", title, "--body", body, ...set);
  createRequire(import.meta.url)("../../dist/rounds.cjs")
    .load()
    .main();
}

const { write = {}, crash, hang, meet, message, changes, ...report } = step;
for (const [path, text] of Object.entries(write)) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
// Goes on only once that other turn has begun, which it can only if they run side by side.
for (let tries = 0; meet && !readFileSync(logFile, "utf8").includes(`"title":"${meet}"`); tries++) {
  if (tries === 600) process.exit(1);
  await new Promise((go) => setTimeout(go, 50));
}
if (hang) await new Promise((go) => setTimeout(go, 120_000));
if (crash) process.exit(1);
if (message) send(message);
else if (part === "work") send({ type: "task-done", body: `Did: ${title}`, ...report });
else if (task) send({ type: "task-review", verdict: changes ? "changes" : "approve", body: changes });
