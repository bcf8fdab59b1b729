import { closeSync, openSync, utimesSync, writeSync } from "node:fs";
import { expect, test } from "vitest";
import { project, script } from "../../support/project.ts";

const GENERAL = "system-agents/chatrooms/general";
const letter = (header, body = "") => `---\n${header}\n---\n${body}`;
const create = (header, body) => letter(`type: task-create\n${header}`, body);

/** `fold` writes files by hand, as alice and in this order unless they have names, and runs the bot. */
async function team(agents = { alice: {}, bob: {} }) {
  const p = await project({ agents });
  let count = 0;
  const fold = (...files) => {
    for (const file of files) {
      const [name, text] = Array.isArray(file) ? file : [`2025-01-01_000000_${100 + count++}_alice.md`, file];
      p.write(`${GENERAL}/${name}`, text);
      utimesSync(p.at(GENERAL, name), 1.7e9, 1.7e9);
    }
    return p.ok("bot");
  };
  return { ...p, fold, titles: async () => (await p.tasks()).map(({ title }) => title) };
}

const SUBJECTS = [
  ...["Fix: login", "[API] add", '"Login" is broken', "@bob look", "Fix issue #42"],
  ...["No", "1.10", "10:30", "before --- after"],
];

test("a subject is its literal text, in a file and in an option", async () => {
  const p = await team();
  await p.fold(...SUBJECTS.map((subject) => create(`subject: ${subject}`)));
  for (const subject of SUBJECTS) await p.ok("send", "--type", "task-create", "--subject", subject);
  await p.fold();
  expect(await p.titles()).toEqual([...SUBJECTS, ...SUBJECTS]);
});

test("names, words, ids and dates are taken for what they mean", async () => {
  const p = await team();
  const said = await p.fold(
    "\ufeff\r\n---\r\nType: Task_Create\r\nSubject: One\r\nassignee: @Alice\r\npriority: HIGH\r\ndue: 2026/03/25\r\n---\r\n",
    create("subject: Two\nassignee: alice\ndue: 03/04/2026\ngates: approval"),
    create("subject: Three\nassignee: alice\ndue: 2026-02-30"),
    letter("type: task-update\nref: t-1\nstatus: in progress"),
    letter("type: task-update\nref: #T-002\nstatus: Done"),
    letter("type: task-update\nref: 3\nstatus: 완료"),
    letter("subject: Look\nmentions: [@bob]\nto: alice, Bob"),
    letter("subject: Lost\nto: enginer"),
  );
  const day = expect.stringMatching(/^\d{4}-/);
  expect(await p.tasks()).toMatchObject([
    { title: "One", created_by: "alice", priority: "high", due: "2026-03-25", status: "in-progress", start: day },
    { due: null, status: "in-review" },
    { due: null, status: "done", done: day },
  ]);
  expect(said).toMatch(/no agent "enginer".* alice, .*bob/);
  expect(await p.ok("inbox", "--as", "alice")).toMatch(/could be 2026-03-04 or 2026-04-03.*not a day of the calendar/s);
  expect(await p.ok("inbox", "--as", "bob")).toContain("> Look");
});

test("each item of an untidy batch is made or refused singly", async () => {
  const p = await team();
  await p.fold(
    create(
      "subject: Plan",
      "Here:\n\ntasks:\n  - title: Fix: login\n  - Write docs\n  - priority: low\n\n---\nThanks!\n- a note",
    ),
  );
  expect(await p.titles()).toEqual(["Fix: login", "Write docs"]);
  expect(await p.ok("inbox", "--as", "alice")).toMatch(/item 3.*no title/);
});

test("a stamp in the past or the future is folded once, and a refused file once it is corrected", async () => {
  const p = await team();
  await p.fold(["2999-01-01_000000_bob.md", create("subject: Future")], ["fix.md", letter("from: bob\ntype: tsk")]);
  await p.fold(["2001-01-01_000000_bob.md", create("subject: Past")]);
  await p.fold(["fix.md", create("from: bob\nsubject: Corrected")]);
  expect(await p.fold()).toBe("No new messages.");
  expect(await p.titles()).toEqual(["Future", "Past", "Corrected"]);
});

test("claims and reports that break a rule are refused, and a second report changes nothing", async () => {
  const p = await team();
  const about = (type, ref, more = "") => letter(`type: task-${type}\nref: ${ref}${more}`, "Words.");
  const said = await p.fold(
    create("subject: Jobs", "tasks: [a, b, c, d]"),
    ...[1, 2, 3, 4].map((ref) => about("claim", ref)),
    about("done", 2, "\nfrom: bob"),
    about("done", 1),
    about("done", 1),
    about("claim", 1, "\nfrom: bob"),
  );
  expect(said.match(/\d+(?=_alice.md was refused)/g)).toEqual(["104", "105", "108"]);
  expect(await p.tasks()).toMatchObject([
    { status: "done", notes: "Words." },
    { status: "in-progress" },
    { status: "in-progress" },
    { status: "pending" },
  ]);
});

test.runIf(process.platform === "linux")("a file that is still being written is folded once it is whole", async () => {
  const p = await team();
  const fd = openSync(p.at(GENERAL, "2025-01-01_000000_000_alice.md"), "w");
  for (const part of ["", "---\ntype: task-create\nsubj", "ect: Slow\n---\nFirst half"]) {
    writeSync(fd, part);
    await p.fold();
    expect(await p.tasks()).toEqual([]);
  }
  writeSync(fd, ", second half.\n");
  closeSync(fd);
  await p.fold();
  expect(await p.tasks()).toMatchObject([{ title: "Slow", notes: "First half, second half." }]);
});

test("a file that is no message, or is past a limit, is refused by name, and the rest fold", async () => {
  const p = await team();
  const propose = (data) => letter(`type: request\nsubject: x\nproposal:${data}`);
  const laughs = Array.from({ length: 30 }, (_, n) => `\n  a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`);
  const bad = {
    type: [letter("type: reminder"), "is not known"],
    sentence: [letter("This is for Bob."), "is not of the form"],
    bytes: [Buffer.from([0x89, 0x50, 0xff, 0]), "not UTF-8"],
    size: [letter("subject: x", "a".repeat(2 ** 20)), "larger than 1 Mi?B"],
    batch: [create("subject: x", `tasks:\n${"- a\n".repeat(1001)}`), "the limit is 1000"],
    inherited: [create(`acceptance: ${"a".repeat(9e5)}`, `tasks:\n${"- a\n".repeat(1000)}`), "over 4 MiB"],
    nesting: [propose(` ${"{a: ".repeat(9000)}1${"}".repeat(9000)}`), "64 levels"],
    aliases: [propose(`\n  a0: &a0 [x]${laughs.join("")}`), "alias"],
    name: [letter(`to: ${"a".repeat(9e5)}`), "longer than 200"],
  };
  const files = Object.values(bad).map(([text], n) => [`2025-01-01_10000${n}_alice.md`, text]);
  const said = await p.fold(...files, create("subject: Good"));
  for (const [n, [, cause]] of Object.values(bad).entries())
    expect(said).toMatch(new RegExp(`${files[n][0]} was refused.*${cause}`));
  expect(await p.titles()).toEqual(["Good"]);
  expect(p.read("system-agents/bot/journal.jsonl").length).toBeLessThan(20_000);
});

test("roles and the config are read as people save them, or refused with the cause", async () => {
  const p = await team();
  const [role, config] = ["system-agents/agents/bob/role.md", "system-agents/bot/config.yaml"];
  p.write(role, "\ufeff\r\n---\r\nDescription: API: café #1\r\nReports-To: @Alice\r\n---\r\nText.\r\n");
  p.write(config, "\ufeffChecks:\r\n  Test: npm test\r\ngates: Check:Test\r\n");
  await p.fold();
  const { members, gates } = p.events("team-changed").at(-1).team;
  expect(members.find(({ name }) => name === "bob")).toMatchObject({
    description: "API: café #1",
    reports_to: "alice",
  });
  expect(gates).toEqual(["check:test"]);

  for (const file of [role, config]) {
    for (const encoding of ["latin1", "utf16le"]) {
      p.write(file, Buffer.from("# café\n", encoding));
      expect((await p.rounds("bot")).stderr).toBe(`${file.slice(14)}: it is not UTF-8 text. Save it as UTF-8.`);
    }
    p.write(file, "");
  }
});

test("control characters reach the terminal through no command", async () => {
  const NASTY = "a\x1b[2Jb\x1b]0;title\x07c\x08d\x9b1me\u202ef\x7f";
  const quoted = JSON.stringify(NASTY);
  const p = await team({ alice: script('printf "x\\033[2Jy\\007"; printf "\\033[2J" >&2', { description: NASTY }) });
  await p.fold(
    create(`subject: ${quoted}\nassignee: alice\nacceptance: ${NASTY}\ngoal: ${NASTY}`, NASTY),
    letter(`to: user\nsubject: ${NASTY}`, NASTY),
    letter(`type: request\nsubject: ${NASTY}\nproposal: {${quoted}: ${quoted}}`, NASTY),
    letter(`type: memory\ntopic: decisions\nsubject: ${NASTY}`, NASTY),
    [`${NASTY}.md`, letter(`from: alice\nto: user\nsubject: x`)],
  );
  p.write(`${GENERAL}/refused${NASTY}.md`, letter(`type: ${NASTY}`));
  p.write(`${GENERAL}/${NASTY}.md`, "changed");
  const reading = [["status"], ["board"], ["task", "show", "1"], ["log"], ["log", "T-001"], ["diff"], ["verify"]];
  const more = [["agent", "list"], ["inbox", "--room", "general"], ["brief", "--as", "alice"], ["memory"], ["inbox"]];
  const commands = [["bot"], ["run", "--dry-run"], ["run", "--rounds", "1"], ["log", "alice"], ["task", "show", NASTY]];
  const withJson = [...reading, ...more].flatMap((command) => [[...command, "--json"], command]);
  for (const command of [...commands, ...withJson]) {
    const { all, exitCode } = await p.rounds(...command);
    expect(exitCode, `${command}: ${all}`).not.toBe(2);
    expect(all.replace(/[\n\t]/g, ""), String(command)).not.toMatch(/[\p{Cc}\u202e]/u);
  }
  expect(await p.ok("board")).toContain("abcdef");
});
