import { execFileSync } from "node:child_process";
import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { add, author, fakeProgram } from "../../engine/work.ts";
import { project } from "../../support/project.ts";
import { scratchFolder } from "../../support/scratch.ts";

const GIT = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();

/** Kills the `rounds` of this test just after its git command number `KILL_AT` of those that change the checkout or a branch. */
const KILLING_GIT = `${GIT} "$@"; code=$?
case "$KILL_AT $GIT_INDEX_FILE $* " in
  " "*) ;;
  *" commit "* | ?"  "*" merge "* | ?"  "*" update-"* | ?"  "*" read-tree "* | ?"  "*" reset "*)
    echo >> "$HOME/calls"; [ $(wc -l < "$HOME/calls") != "$KILL_AT" ] || kill -9 "$(cat "$HOME/pid")";;
esac
exit $code`;

test.each([
  ["a branch", ["--isolate", "--leave-changes"], " M mine.txt"],
  ["a branch that took changes along", ["--isolate", "--take-changes"], ""],
  ["work in place", [], " M mine.txt"],
])(
  "a landing of %s that is killed after any step leaves no lock, and a second one completes it",
  async (_, flags, left) => {
    const files = { "a.txt": "start\n", "mine.txt": "" };
    const p = await project({ git: true, files, agents: { alice: author("echo hers >> a.txt; echo new > b.txt") } });
    p.write("mine.txt", "draft");
    await add(p, "Edit", "alice");
    await p.ok("run", ...flags);
    await p.git("commit", "-qm", "Meanwhile", "--allow-empty");
    fakeProgram(p, "git", KILLING_GIT);
    const saved = join(scratchFolder(), "saved");
    const copy = (from, to) => cpSync(from, to, { recursive: true, verbatimSymlinks: true });
    copy(p.folder, saved);

    let kills = 0;
    for (let isKilled = true; isKilled; kills += Number(isKilled)) {
      rmSync(p.folder, { recursive: true });
      copy(saved, p.folder);
      const first = p.start(["land", "--yes"], { env: { KILL_AT: String(kills + 1) } });
      p.write(join(p.home, "pid"), String(first.pid));
      isKilled = (await first).signal === "SIGKILL";
      await p.ok("land", "--yes");
      expect(existsSync(p.at(".git/index.lock"))).toBe(false);
      expect(await p.git("status", "-s", "--", ":!system-agents")).toBe(left);
      expect(await p.git("show", "HEAD:a.txt", "HEAD:b.txt")).toBe("start\nhers\nnew");
    }
    expect(kills).toBeGreaterThan(1);
  },
);
