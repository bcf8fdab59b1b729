// The dashboard scenario: the user asks Alice for a dashboard. She makes a UI task for herself and an API task for Bob,
// starts, and asks Bob for /api/stats. Bob finishes. Alice finishes in round 2.
import { endTurn, write } from "../support/scripted-model.ts";

export const ASK = ["send", "--to", "alice", "--subject", "Please build a dashboard"];

export const TEAM = {
  alice: { description: "Front end", text: "You build the front end." },
  bob: { description: "Back end", text: "You build the API." },
};

const done = (ref, body) => ({ type: "task-done", ref, subject: `${ref} is done`, body });

/** Each turn's file, and then what it ends with. */
export const TURNS = {
  plan: {
    summary: "Planned the dashboard",
    messages: [
      { type: "task-create", subject: "Dashboard UI", assignee: "alice" },
      { type: "task-create", subject: "Stats API", assignee: "bob" },
    ],
  },
  start: {
    file: ["dashboard.html", "<h1>Dashboard</h1>\n"],
    summary: "Started the page",
    checkpoint: "The page stands. It needs /api/stats.",
    messages: [{ type: "message", room: "alice-bob", to: "bob", subject: "I need GET /api/stats" }],
  },
  api: {
    file: ["api.js", "export const stats = () => ({ users: 3 });\n"],
    summary: "Built the API",
    messages: [done("T-002", "/api/stats gives the users.")],
  },
  finish: {
    file: ["dashboard.js", 'fetch("/api/stats");\n'],
    summary: "Finished the page",
    messages: [done("T-001", "It shows the stats.")],
  },
};

/** The scripted model. It goes by the briefing alone, so a turn that is tried again gets the same answers. */
export const dashboardScript = (pathOf) => (asked) => {
  const { phase, agent, briefing, step } = asked;
  const own = briefing.includes("## Your checkpoint") ? "finish" : "start";
  const { file, ...ending } = TURNS[phase === "plan" ? "plan" : agent === "bob" ? "api" : own];
  return file && step === 0 ? write(pathOf(file[0]), file[1]) : endTurn(ending);
};
