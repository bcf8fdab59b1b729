import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

export const isOnPath = (program: string, path = process.env.PATH ?? ""): boolean =>
  path.split(delimiter).some((folder) => existsSync(join(folder, program)));
