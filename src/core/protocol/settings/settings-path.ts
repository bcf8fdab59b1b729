/** The keys and list positions that lead to a setting. */
export type Path = readonly PropertyKey[];

export const pathName = (path: Path): string => path.filter((step) => typeof step === "string").join(".") || "the file";
export const pathKey = (path: Path): string => JSON.stringify(path);
