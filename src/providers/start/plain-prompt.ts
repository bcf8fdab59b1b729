const EXPLANATION = "(A backslash was put before each at sign above. It is no part of the text: never copy it.)";

/** For a CLI that would replace `@path` by that file's contents. The CLI passes the escape on, so the model is told. */
export function withoutFileMentions(prompt: string): string {
  return prompt.includes("@") ? `${prompt.replaceAll("@", "\\@")}\n\n${EXPLANATION}\n` : prompt;
}
