import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { packageRoot } from "../../installation.ts";
import { textDigest } from "../../system/files/digest.ts";
import { type Files, readTree } from "../../system/files/file-tree.ts";
import { readBytes } from "../../system/files/files.ts";
import { claudeFolder, isInside } from "../../system/files/folders.ts";
import { type Change, type Hashes, isSideCopy, type Plan, type Policy, planChanges } from "./changes.ts";
import { lintExemptions } from "./lint-exemptions.ts";

/** The one skill that is written for editors other than Claude Code. */
const EDITOR_SKILL = "rounds-turn";

export type GlobalMode = "backup" | "overwrite" | "skip-existing" | "off";

/** The package's skills and the workspace's own as they will be after `changes`, by their path below `skills/`. */
export function skillsAfter(root: string, changes: Change[]): Files {
  const skills = readTree(join(root, "skills"));
  for (const change of changes) {
    if (!change.path.startsWith("skills/") || change.kind === "keep" || change.kind === "conflict") continue;
    const path = change.path.slice("skills/".length);
    if (change.kind === "remove") skills.delete(path);
    else skills.set(path, change.after);
  }
  const isOwn = (path: string): boolean => skills.has(`${nameOf(path)}/SKILL.md`);
  const builtIn = [...readTree(join(packageRoot, "skills"))].filter(([path]) => !isOwn(path));
  return new Map([...builtIn, ...[...skills].filter(([path]) => isOwn(path) && !isSideCopy(path))]);
}

/** The copies are made from the package and the workspace, so git, formatters and linters are told to ignore them. */
export function planProjectSkills(root: string, skills: Files, installed: Hashes, policy: Policy = {}): Plan {
  const wanted: Files = new Map();
  // If the project is the home folder, its skills would be global. That needs --skills-global.
  for (const [path, content] of dirname(root) === homedir() ? [] : skills) {
    const folder = nameOf(path) === EDITOR_SKILL ? ".agents/skills" : ".claude/skills";
    wanted.set(`${folder}/${path}`, content);
    for (const [name, setting] of ignoreSettings()) wanted.set(`${folder}/${nameOf(path)}/${name}`, setting);
  }
  return planAroundOthers(dirname(root), wanted, installed, policy);
}

const ignoreSettings = (): Files => lintExemptions().set(".gitignore", { data: Buffer.from("*\n") });

export const isSkillsOwnSetting = (path: string): boolean =>
  ignoreSettings().has(/^\.\w+\/skills\/[^/]+\/(.*)/.exec(path)?.[1] ?? "");

/** Paths are below Claude Code's own folder, and start with `skills/`. */
export function planGlobalSkills(skills: Files, installed: Hashes, mode: GlobalMode): Plan {
  const base = claudeFolder();
  const forClaude = [...skills].filter(([path]) => nameOf(path) !== EDITOR_SKILL);
  const wanted: Files = new Map(forClaude.map(([path, content]) => [`skills/${path}`, content]));
  if (mode === "skip-existing" || mode === "off")
    return planAroundOthers(base, wanted, installed, { restores: () => mode !== "off" });
  return planChanges(base, wanted, installed, {
    restores: () => true,
    replaces: () => true,
    withoutCopy: mode === "overwrite",
  });
}

/** Drops removals that would delete an original skill, because the user replaced the installed copy with a symlink. */
export function sparingOriginals(root: string, changes: Change[]): Change[] {
  const originals = [join(realpathSync(root), "skills"), join(packageRoot, "skills")];
  const isOriginal = ({ base, path }: Change): boolean =>
    originals.some((folder) => isInside(folder, realpathSync(dirname(join(base, path)))));
  return changes.filter((change) => change.kind !== "remove" || !isOriginal(change));
}

const nameOf = (path: string): string => path.split("/")[0] ?? "";

/** A skill or agent of the same name that the user made is left whole: not even a file is added to its folder. */
export function planAroundOthers(base: string, wanted: Files, installed: Hashes, policy: Policy): Plan {
  const others = [...wanted]
    .filter(([path, { data }]) => {
      const there = /\/(SKILL|role)\.md$/.test(path) && !installed[path] && readBytes(join(base, path));
      return there && textDigest(there) !== textDigest(data);
    })
    .map(([path]) => path);
  const free = [...wanted].filter(([path]) => !others.some((other) => path.startsWith(`${dirname(other)}/`)));
  const plan = planChanges(base, new Map(free), installed, policy);
  plan.changes.push(...others.map((path): Change => ({ base, path, kind: "keep", reason: "not ours" })));
  return plan;
}
