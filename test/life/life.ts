// One seeded sequence of life beside a run. The seed fixes what the user does, and after which of the run's git commands.
import { createHash } from "node:crypto";
import { actionsOf } from "./user.ts";
import { KEY, SECRET, world } from "./world.ts";

const WORKSPACES = ["committed", "untracked", "private"];
/** The commands that `rounds` may advise, and that a user would run without a second thought. */
const ADVICE = /rounds journal(?: restore| keep ours| accept)?|rounds task update T-\d+ --status pending/g;
const MOST_ADVICE = 4;
/** About as many as a run starts from the end of one turn to the middle of the next. */
const GIT_COMMANDS = 50;

/** Gives the promises that were broken, and a log of the sequence. Even seeds work in place. */
export async function live(seed, steps) {
  const random = generator(seed);
  const w = await world({ isolate: seed % 2 === 1, workspace: WORKSPACES[Math.floor(seed / 2) % 3] });
  const actions = actionsOf(w, random);
  const names = [...Object.keys(actions), "edit", "edit", "kill"];
  const { broken } = w;
  let expected = new Set();
  const noteLosses = (mayGo) => {
    const now = w.textsIn();
    const lost = mayGo === "any" ? [] : [...expected].filter((text) => !now.has(text) && !mayGo?.has(text));
    if (lost.length > 0) broken.push(`lost: ${lost.join(" ")}`);
    expected = now;
  };

  for (let step = 0; step < steps; step++) {
    const [name, restarts, movesOn, after] = [names[random(names.length)], random(3), random(2), random(GIT_COMMANDS)];
    if (!w.isRunning() && (step === 0 || restarts)) w.startRun();
    await w.midTurn();
    // Either in the middle of the turn, or somewhere among the commit, the checks and the next turn's start.
    if (movesOn) {
      w.letGo();
      await w.midTurn(after);
    }
    noteLosses();
    w.log.push(`the user: ${name}`);
    noteLosses(await actions[name]());
  }

  w.letGo(true);
  await w.ended;
  if (!(await finishes(w))) broken.push("stuck: the run does not finish");
  noteLosses();
  broken.push(...(await falseProofs(w)));
  if (await leaks(w)) broken.push("leaked: the secret can be pushed");
  const raw = w.said.join("\n").match(/^.*(fatal:|This is a bug|^\s+at .*:\d+).*$/m);
  if (raw) broken.push(`raw error: ${raw[0]}`);
  return { broken, log: w.log.join("\n") };
}

async function finishes(w) {
  for (let advised = 0; advised <= MOST_ADVICE; advised++) {
    let { exitCode, all } = await w.rounds("run", "--yes");
    if (exitCode === 0) return (await w.p.tasks()).every(({ status }) => status === "done");
    const advice = () => all.match(ADVICE)?.find((line) => line !== "rounds journal");
    if (!advice() && all.match(ADVICE)) ({ all } = await w.rounds("journal"));
    if (!advice()) return false;
    await w.rounds(...advice().split(" ").slice(1));
  }
  return false;
}

async function falseProofs(w) {
  const { stdout, exitCode } = await w.p.rounds("board", "--all", "--json");
  const verified = exitCode === 0 ? JSON.parse(stdout).tasks.filter(({ proof }) => proof === "verified") : [];
  const wrong = [];
  for (const { id, commit } of verified) {
    const judged = w.p.events("gate-judged").findLast((event) => event.id === id);
    const tree = commit ?? judged?.tree;
    if (!tree || (await w.git("grep", "-q", "BROKEN", tree, "--", "work")).exitCode === 0)
      wrong.push(`false proof: ${id} is verified, and its check fails on its tree`);
  }
  return wrong;
}

async function leaks({ git }) {
  await git("add", "-A");
  await git("commit", "-qm", "Everything");
  await git("init", "-q", "--bare", "../published");
  await git("push", "-q", "--mirror", "../published");
  const { stdout } = await git("-C", "../published", "cat-file", "--batch-all-objects", "--batch");
  return !stdout.includes("check.sh") || stdout.includes(SECRET) || stdout.includes(KEY);
}

/** Gives whole numbers below a limit. */
function generator(seed) {
  let count = 0;
  return (limit) => createHash("sha1").update(`${seed} ${count++}`).digest().readUInt32BE() % limit;
}
