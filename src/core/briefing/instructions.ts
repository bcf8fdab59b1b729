import type { Role } from "../protocol/settings/role.ts";
import protocol from "./protocol.md?raw";

/** What stays the same from turn to turn: the protocol, the role, and the rules that the user added to `CLAUDE.md`. */
export function instructions(role: Role, claudeMd: string): string {
  const rules = claudeMd
    .replaceAll(/<!--.*?-->/gs, "")
    .replaceAll(/^@(\.\/)?role\.md\s*$/gm, "")
    .trim();
  const parts = [
    `# The team\n${protocol.trim()}`,
    `# Your role: ${role.name}\n${role.text.trim() || role.description}`,
    rules && `# The user's rules for you\n${rules}`,
  ];
  return parts.filter(Boolean).join("\n\n");
}

export const PRIMER =
  'Your turn has not begun. Its briefing comes in the next message. Call no tool, and answer only "Ready."';

export const REMINDER = "You stopped without calling `end_turn`. Call it now, with a report if your task is finished.";

export const steering = (words: string): string =>
  `The user interrupted your turn to say this. Follow it, go on, and finish with \`end_turn\`.\n\n${words}`;
