// A scripted agent for the demo. Like any `command` agent, it reads its briefing on standard input, works in the
// current folder and speaks through `rounds send`.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";

const briefing = readFileSync(0, "utf8");
const task = process.env.ROUNDS_TASK;
// Someone who watches in the dashboard gets slower turns, and something to answer.
const watched = !!process.env.DEMO_WATCHED;
const rounds = (...args) => execFileSync("rounds", args, { encoding: "utf8" });
const send = (type, subject, ...more) => rounds("send", "--type", type, "--subject", subject, ...more);
const set = (fields) => Object.entries(fields).flatMap(([key, value]) => ["--set", `${key}=${value}`]);
const report = (body) => send("task-done", "Done", "--ref", task, "--body", body);

const PLAN = `Two parts can be built side by side, and the command joins them:

1. \`count(text)\` gives how often each word occurs (bob)
2. \`chart(counts)\` gives one line for each word (me, with bob's review)`;
const NO_SCRIPT = "The demo's agents are scripted, and have no script for this task.";

const test = (name, call, expected) => `import assert from "node:assert/strict";
import { ${name} } from "./${name}.js";

assert.deepEqual(${call}, ${expected});
`;

const SCRIPTS = {
  "Count the words of a text"() {
    // The first attempt has a deliberate bug (it ignores capitals), and still reports success.
    const mended = briefing.includes("check:test failed");
    const count = `export function count(text) {
  const counts = {};
  for (const word of text${mended ? ".toLowerCase()" : ""}.match(/\\w+/g) ?? []) counts[word] = (counts[word] ?? 0) + 1;
  return counts;
}
`;
    writeFileSync("count.js", count);
    writeFileSync("count.test.js", test("count", 'count("Go, go team")', "{ go: 2, team: 1 }"));
    report(mended ? "Capitals no longer count as other words." : "It works.");
  },

  "Draw a bar chart"() {
    const chart = `export const chart = (counts) =>
  Object.entries(counts)
    .sort((a, b) => b[1] - a[1])
    .map(([word, times]) => \`\${word.padEnd(10)}\${"#".repeat(times)}\`);
`;
    writeFileSync("chart.js", chart);
    writeFileSync("chart.test.js", test("chart", "chart({ a: 1, b: 2 })", '["b         ##", "a         #"]'));
    report("The commonest word comes first.");
  },

  "Write the command"() {
    const command = `import { chart } from "./chart.js";
import { count } from "./count.js";

console.log(chart(count(process.argv.slice(2).join(" "))).join("\\n"));
`;
    writeFileSync("words.js", command);
    report("node words.js TEXT prints the chart.");
  },

  "Show the counts"() {
    for (const [file, from, to] of [
      ["chart.js", "repeat(times)}", "repeat(times)} \x24{times}"],
      ["chart.test.js", '##", "a         #"', '## 2", "a         # 1"'],
    ])
      writeFileSync(file, readFileSync(file, "utf8").replace(from, to));
    report("Each bar now ends in its number. This **changes the output** for anyone who parses it.");
  },

  "Write the README"({ notes }) {
    const answer = /The user answered .*?\): (.*)/s.exec(notes ?? "")?.[1];
    if (!answer)
      return send("request", "Who is the README for?", "--body", "People who run `words.js`, or who import it?");
    writeFileSync("README.md", `# words\n\nCharts the words of a text.\n\nWritten for: ${answer}\n`);
    report("It is written for the readers that you named.");
  },
};

function lead(subtasks) {
  if (subtasks.length > 0) return report("node words.js TEXT charts how often each word occurs.");
  const [count, chart, command, counts, readme] = Object.keys(SCRIPTS);
  send("task-create", count, ...set({ parent: task, assignee: "bob", key: "count" }));
  send("task-create", chart, ...set({ parent: task, assignee: "alice", key: "chart", gates: "review:bob" }));
  send("task-create", command, ...set({ parent: task, assignee: "bob", depends_on: "count,chart" }));
  send("message", "The plan", "--body", PLAN);
  if (!watched) return;
  send("task-create", counts, ...set({ parent: task, assignee: "alice", depends_on: "chart", gates: "approval" }));
  send("task-create", readme, ...set({ parent: task, assignee: "bob", depends_on: "count,chart" }));
}

if (task) {
  const shown = JSON.parse(rounds("task", "show", task, "--json"));
  await pause(watched ? 1500 : 400);
  if (shown.task.status === "in-review")
    send("task-review", "Reads well", "--ref", task, ...set({ verdict: "approve" }));
  else if (Object.hasOwn(SCRIPTS, shown.task.title)) SCRIPTS[shown.task.title](shown.task);
  else if (task === "T-001") lead(shown.subtasks);
  else send("task-update", "No script", "--ref", task, "--body", NO_SCRIPT, ...set({ status: "cancelled" }));
}
