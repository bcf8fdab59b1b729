const EXPLANATION = "(A backslash was put before each at sign above. It is no part of the text: never copy it.)";

/**
 * Escapes `@` for a CLI that would expand `@path` to that file's contents. The model sees the escape, so it is
 * explained.
 */
export function withoutFileMentions(prompt: string): string {
  return prompt.includes("@") ? `${prompt.replaceAll("@", "\\@")}\n\n${EXPLANATION}\n` : prompt;
}
