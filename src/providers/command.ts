import { plainText } from "../core/protocol/text/plain-text.ts";
import { shellWords } from "../core/protocol/text/shell-words.ts";
import { Tail } from "../system/process/tail.ts";
import { redact } from "../system/secrets/redact.ts";
import type { Provider, ProviderEvent } from "./provider.ts";

const LAST_WORDS_LIMIT = 1000;

/** Any shell line, with the briefing on its standard input. */
export const command: Provider = {
  refusal({ role }) {
    if (!role.command?.trim()) return "provider command needs a shell line. Add `command:` to the role.";
    if (role.permissions === "sandbox" || role.permissions === "read-only")
      return `provider command cannot enforce \`permissions: ${role.permissions}\` on a shell line. Remove that line from the role, or choose another provider.`;
    return undefined;
  },

  command: ({ role, prompt }, _mode, extras) => ({
    file: "/bin/sh",
    args: ["-c", `${role.command?.trim()} ${shellWords(extras.args)}`.trimEnd()],
    env: {},
    input: prompt,
    files: {},
  }),

  reader() {
    const output = new Tail(LAST_WORDS_LIMIT);
    const shown = (text: string): ProviderEvent[] => [{ kind: "text", text }];
    return {
      line(line) {
        output.add(`${line}\n`);
        return shown(line);
      },
      errorLine: shown,
      end: (code) => [
        { kind: "last-words", text: output.read((text) => redact(plainText(text))) },
        ...(code === 0 ? [{ kind: "outcome", outcome: { kind: "exited" } } as const] : []),
      ],
    };
  },
};
