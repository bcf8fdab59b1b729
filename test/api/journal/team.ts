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
    titles: async () => (await p.tasks()).map(({ id, title }) => `${id} ${title}`),
    journalStatus: async () => JSON.parse((await p.rounds("journal", "--json")).stdout),
  };
}
