/** Someone's words as a part of a file's name. */
export const slug = (text: string, fallback: string, length = 60): string =>
  [...(text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [fallback]).join("-")]
    .slice(0, length)
    .join("")
    .replace(/-$/, "");
