const TYPES = new Map([
  ["png", "image/png"],
  ["jpg", "image/jpeg"],
  ["jpeg", "image/jpeg"],
  ["gif", "image/gif"],
  ["webp", "image/webp"],
  ["svg", "image/svg+xml"],
]);

/** Set for the attachments that the page draws. */
export const imageType = (name: string): string | undefined =>
  TYPES.get(name.slice(name.lastIndexOf(".") + 1).toLowerCase());
