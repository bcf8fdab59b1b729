import { project } from "../../support/project.ts";

export const message = (from, type, subject, more = "", body = "") =>
  `---\nfrom: ${from}\nto: all\ntype: ${type}\nsubject: ${subject}\n${more}---\n\n${body}\n`;

export const reply = (subject, body) => message("bot", "message", subject, "", body);

export const board = (tasks, next = 1) => `last_updated: 2025-05-01 10:00:00 UTC\nnext_id: ${next}\ntasks:\n${tasks}`;

/** A project with a workspace as the reference leaves one. `files` are by their paths in it. */
export function referenceProject(files) {
  const all = {
    "agents/Mina/role.md": "---\nname: Mina\ndescription: Parsers\n---\n",
    "agents/front-end/role.md": "---\nname: FrontEnd\ndescription: Pages\n---\n",
    ...files,
  };
  const entries = Object.entries(all).filter(([, text]) => text !== undefined);
  return project({ init: false, files: Object.fromEntries(entries.map(([p, text]) => [`system-agents/${p}`, text])) });
}

/** Two tasks made and one finished, a create dropped, another yet to be seen, and some talk. */
export const IN_USE = {
  "tasks/board.yaml": board(
    `- id: T-001
  title: Parse the
    feed
  created_by: mina
  assignee: Mina
  start: '2025-04-30'
  due: &id001 2025-06-01
  done: '2025-05-01'
  status: 완료
  notes: 'Done.


    Twice checked.'
  estimate: {days: 3}
- id: T-002
  title: 목록 화면
  assignee: FrontEnd
  due: *id001
  status: 진행
`,
    7,
  ),
  "chatrooms/general/2025-04-30_090000_mina.md": message("mina", "task-create", "Parse the feed"),
  "chatrooms/general/2025-04-30_090100_mina.md": message("mina", "task-create", "Bug: empty feed", "assignee: mina\n"),
  "chatrooms/general/2025-04-30_090200_mina.md": message("mina", "task-create", "목록 화면"),
  "chatrooms/general/2025-04-30_090300_mina.md": message("mina", "message", "Read already"),
  "chatrooms/general/2025-05-01_093000_mina.md": message("mina", "task-done", "Parsed", "ref: T-001\n", "Done."),
  "chatrooms/general/2025-05-01_094000_mina.md": message("mina", "message", "Not read yet"),
  "chatrooms/general/2025-05-01_100000_01_bot.md": reply("완료 처리: T-001", "@mina T-001"),
  "chatrooms/general/2025-05-02_080000_mina.md": message("mina", "task-create", "Cache: the feed"),
  "chatrooms/.read-status/bot.json": '{\n  "general": "2025-05-01_093000_mina.md"\n}',
  "chatrooms/.read-status/Front-End.json": '{"general": "2025-04-30_090300_mina.md"}',
};
