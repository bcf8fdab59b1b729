// A scripted agent. It looks its turn up in a play: `{"<start of the task's title>": {"<agent or work>": [step, …]}}`.
// Each turn on that title takes the next step, and the last step repeats. With no step it reports done, or approves.
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { runInPool } from "../support/command-pool.ts";

/** Gives `act`, the function for a `puppet`, and the `turns` that it has begun. */
export function actor(play) {
  const turns = [];
  const waiting = [];

  /** Goes on only once that other turn has begun, which it can only if they run side by side. */
  async function untilBegun(other) {
    while (!turns.some(({ title }) => title === other)) await new Promise((wake) => waiting.push(wake));
  }

  async function act(self) {
    const { ROUNDS_AGENT: agent, ROUNDS_TASK: task } = self.env;
    const briefing = await self.output("cat");
    const [, heading = "", title = "plan"] = /^## (Your task|T-\d+, by).*\n(?:[^>].*\n)*> (.*)/m.exec(briefing) ?? [];
    const part = heading === "Your task" ? "work" : agent;
    const [, scene] = Object.entries(play).find(([start]) => title.startsWith(start)) ?? [];
    const steps = scene?.[part] ?? [{}];
    const step = steps[turns.filter((turn) => turn.title === title && turn.part === part).length] ?? steps.at(-1);
    turns.push({ agent, task, title, part, briefing, files: filesIn(self.cwd) });
    for (const wake of waiting.splice(0)) wake();

    const { write = {}, crash, hang, meet, message, changes, ...report } = step;
    for (const [path, text] of Object.entries(write)) {
      mkdirSync(dirname(join(self.cwd, path)), { recursive: true });
      writeFileSync(join(self.cwd, path), text);
    }
    if (meet) await untilBegun(meet);
    if (hang) await new Promise(() => {});
    if (crash) return 1;
    const about = { ref: task, subject: title };
    if (message) return send(self, { ...about, ...message });
    if (part === "work") return send(self, { ...about, type: "task-done", body: `Did: ${title}`, ...report });
    if (!task) return 0;
    return send(self, { ...about, type: "task-review", verdict: changes ? "changes" : "approve", body: changes });
  }

  return { act, turns };
}

const filesIn = (folder) =>
  readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !/^(\.|system-agents)/.test(name))
    .flatMap((entry) => {
      const inner = entry.isDirectory() ? readdirSync(join(folder, entry.name), { recursive: true }) : [];
      return [entry.name, ...inner.map((file) => join(entry.name, file))];
    });

/** Runs `rounds send` in the turn's folder and environment, and gives its exit code. */
async function send(self, { type, ref, subject, body = "", ...fields }) {
  const text = (value) => (typeof value === "string" ? value : JSON.stringify(value));
  const set = Object.entries(fields).flatMap(([key, value]) => ["--set", `${key}=${text(value)}`]);
  const args = ["send", "--type", type, "--ref", ref, "--subject", subject, "--body", body, ...set];
  const { all, exitCode } = await runInPool(args, self);
  await self.print(all);
  return exitCode;
}
