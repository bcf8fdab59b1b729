/** For a CLI that would replace `@path` by that file's contents. */
export function withoutFileMentions(prompt: string): string {
  return prompt.replaceAll("@", "\\@");
}
