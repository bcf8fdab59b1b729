// A board in memory. `send` folds one message, and gives the reason if it was refused.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { extend, judge } from "../../../src/core/board/fold.ts";
import { emptyState } from "../../../src/core/board/state.ts";
import { briefing } from "../../../src/core/briefing/briefing.ts";
import { messageFileName } from "../../../src/core/protocol/message/file-name.ts";
import { readFields } from "../../../src/core/protocol/message/read-fields.ts";
import { readWorkflow } from "../../../src/core/protocol/settings/read-workflow.ts";

/** A lead with two reports, an agent on its own, and the recruiter. */
const USUAL = { lead: {}, alice: { reports_to: "lead" }, bob: { reports_to: "lead" }, solo: {}, recruiter: {} };

export function world(agents = USUAL, team = {}) {
  const members = Object.entries(agents).map(([name, more]) => {
    return { name, folder: name, description: "", provider: "claude", status: "active", ...more };
  });
  const state = { ...emptyState(), team: { members, checks: ["test"], gates: [], attempts: 3, ...team } };
  const events = [];
  const letters = new Map();
  let at = Date.UTC(2026, 0, 1);
  const w = {
    state,
    events,
    /** The file of the last message. */
    file: "",
    apply: (...more) => extend({ events, state }, more, ++at),
    send(from, { room = "general", signed = true, ...fields }) {
      const reading = readFields({ from, subject: "Subject", ...fields });
      w.file = `${room}/${messageFileName(++at, from)}`;
      letters.set(w.file, reading.message);
      const { events: judged } = judge(state, { file: w.file, room, at, modifiedAt: at, hash: "", signed, reading });
      w.apply(...judged);
      return judged[0].refused;
    },
    must(from, fields) {
      const refused = w.send(from, fields);
      if (refused) throw new Error(refused);
      return w;
    },
    create: (from, fields = {}) => w.must(from, { type: "task-create", ...fields }),
    update: (from, ref, fields) => w.send(from, { type: "task-update", ref, ...fields }),
    done: (ref, fields = {}) => w.must(w.task(ref).assignee, { type: "task-done", ref, ...fields }),
    task: (id) => state.tasks.get(id),
    statuses: () => [...state.tasks.values()].map(({ status }) => status).join(" "),
    notices: (to) => events.filter((event) => event.kind === "notice" && event.to === to).map(({ text }) => text),
    files: () => Object.fromEntries(events.filter(({ kind }) => kind === "file-written").map((e) => [e.path, e.text])),
    /** The user starts a workflow, given as YAML or by the name of a built-in one. */
    start(yaml, more = {}) {
      const text = yaml.includes(":")
        ? yaml
        : readFileSync(join(import.meta.dirname, `../../../bot/workflows/${yaml}.yaml`), "utf8");
      const workflow = { name: "flow", definition: readWorkflow(text, "flow.yaml"), ...more };
      return w.send("user", { type: "request", subject: "The goal", proposal: { workflow } });
    },
    brief(agent, turn = {}, material = {}) {
      const kind = turn.task ? "execute" : "plan";
      const base = { state, via: "tools", knowhow: [], checks: { test: "npm test" }, workspace: "/w" };
      return briefing({
        ...base,
        turn: { agent, kind, round: 1, offered: [], ...turn },
        read: (file) => letters.get(file),
        ...material,
      }).text;
    },
  };
  return w;
}
