import type { SandboxGrants } from "../protocol/settings/sandbox.ts";
import { oneLine } from "../protocol/text/plain-text.ts";
import { section } from "./quote.ts";

/** Where a turn works and what it may do there. */
export interface AccessFacts {
  folder: string;
  /** `copy` is a reviewer's, which is thrown away. */
  place: "project" | "work-folder" | "copy";
  shell:
    | { kind: "any" }
    /** Only these, and what the CLI itself takes as safe. */
    | { kind: "listed"; commands: string[] }
    | { kind: "sandbox"; network: "registries" | "none"; serversEndWithCommand: boolean; grants: SandboxGrants };
  readOnly: boolean;
}

const PLACES: Record<AccessFacts["place"], string> = {
  project: "the user's own checkout",
  "work-folder": "a folder of your own, apart from the user's checkout",
  copy: "a copy that is thrown away after your turn. Run and change anything in it",
};

const WHEN_REFUSED =
  "If something is refused, do not look for a way around the limit. The user sees the refusal and can grant it. Go on with what you can do without it. If the task cannot be finished, set it to `blocked` and name what you need.";

export function accessSection({ folder, place, shell, readOnly }: AccessFacts): string {
  return section(
    "What you may do",
    `You are in ${folder}, ${PLACES[place]}.${readOnly ? " You cannot change files in this turn." : ""}`,
    ...(shell.kind === "sandbox" ? sandboxLines(shell, place, readOnly) : []),
    shell.kind === "listed" && listedLine(shell.commands),
    !readOnly && place !== "copy" && WHEN_REFUSED,
  );
}

function sandboxLines(
  { network, serversEndWithCommand, grants }: Extract<AccessFacts["shell"], { kind: "sandbox" }>,
  place: AccessFacts["place"],
  readOnly: boolean,
): (string | false)[] {
  if (readOnly) return ["Any shell command that only reads will run, such as `git log`."];
  const granted = [
    ...grants.domains.map((host) => `the host ${host}`),
    ...grants.write.map((folder) => `writing ${folder}`),
    ...grants.env.map((name) => `the variable ${name}`),
    ...grants.outside.map((command) => `${command} outside the sandbox, when it is the whole line`),
  ];
  const reach = network === "registries" ? "reach the package registries, so install what you need" : "reach no host";
  return [
    `Every shell command runs, in a sandbox. It can write this folder and $TMPDIR (not /tmp), and can ${reach}. Other hosts, the user's services on localhost, Docker, keys and secret variables are out of reach.`,
    serversEndWithCommand &&
      "Each command starts in this folder, with a network of its own: start a server and use it in the same command.",
    serversEndWithCommand &&
      place === "project" &&
      "Unreadable dotfiles here, such as .bashrc, are the sandbox's placeholders. The bot's checks do not see them.",
    place === "project" && "The user's git branches, tags and stash are read-only: do not commit, switch or stash.",
    granted.length > 0 && `The user has also granted: ${oneLine(granted.join("; "))}.`,
  ];
}

function listedLine(commands: string[]): string {
  const more = commands.length > 0 ? `, and these: ${oneLine(commands.join(", "), 2000)}` : "";
  return `The shell runs simple git commands that only read${more}. Give it one plain command at a time: loops, substitutions and other programs are denied.`;
}
