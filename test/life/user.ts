// What a user does beside a run. Git may refuse any of it, as it would in life.
import { appendFileSync } from "node:fs";

/** Each gives the user's texts that it may rightly take out of the working files. The user's own git may take any. */
export function actionsOf(w, random) {
  const { p, git, rounds } = w;
  let written = 0;
  const text = () => `user-text-${++written}.\n`;
  const pick = (list) => list[random(list.length)];
  const byGit = (act) => async () => {
    await act();
    w.keepEnv();
    return "any";
  };
  const task = () => `T-00${1 + random(2)}`;
  return {
    edit: async () => appendFileSync(p.at(pick(["mine.txt", `note-${written}.txt`])), text()),
    commit: byGit(() => git("add", pick(["-A", "mine.txt"])).then(() => git("commit", "-qm", "My work"))),
    pull: byGit(async () => {
      p.write(`../colleague/theirs-${written}.txt`, text());
      await git("-C", "../colleague", "add", "-A");
      await git("-C", "../colleague", "commit", "-qm", "Their work");
      await git("pull", "-q", "--no-rebase", "--no-edit", "../colleague", "main");
    }),
    stash: byGit(() => git("stash", ...pick([[], ["-u"]]))),
    "stash and pop": byGit(() => git("stash").then(({ stdout }) => stdout.startsWith("Saved") && git("stash", "pop"))),
    "stash, restore and pop": byGit(async () => {
      if (!(await git("stash", ...pick([[], ["-u"]]))).stdout.startsWith("Saved")) return;
      const restored = await rounds("journal", "restore");
      const { exitCode, stderr } = await git("stash", "pop");
      if (restored.exitCode === 0 && exitCode !== 0 && stderr.includes("system-agents"))
        w.broken.push(`stuck: the stash cannot be popped: ${stderr}`);
    }),
    switch: byGit(() => git("switch", ...pick([["main"], ["-c", `topic-${random(1000)}`]]))),
    clean: byGit(() => git("clean", pick(["-fdq", "-fdxq"]))),
    gc: async () => void (await git("gc", "-q", "--prune=now")),
    land: async () => void (await rounds("land", "--yes")),
    "undo, unconfirmed": async () => void (await rounds("undo", task())),
    async undo() {
      if (random(2)) await rounds("stop");
      const copies = /kept as it was in (.*)/.exec((await rounds("undo", task(), "--yes")).stdout)?.[1];
      return copies && w.textsIn(p.at(copies));
    },
    kill: async () => void (await w.kill()),
  };
}
