import { runInPool } from "../../support/command-pool.ts";
import { project } from "../../support/project.ts";

export const JOURNAL = "system-agents/bot/journal.jsonl";

/** A project in git whose first commit has the task "Base". */
export async function teamInGit() {
  const p = await project({ git: true, agents: { alice: {} } });
  const commit = async () => {
    await p.git("add", "-A");
    await p.git("commit", "-q", "--allow-empty", "-m", "Work");
  };
  await p.ok("task", "add", "Base");
  await commit();
  return {
    ...p,
    commit,
    /** Runs a command in another clone, which is named from the project. */
    roundsIn: (folder, ...args) => runInPool(args, { cwd: p.at(folder), env: p.env }),
    titles: async () => (await p.tasks()).map(({ id, title }) => `${id} ${title}`),
    journalStatus: async () => JSON.parse((await p.rounds("journal", "--json")).stdout),
  };
}
