import { Failure } from "../../core/protocol/failure.ts";
import { NotInstalled, outputOf, run } from "../git/run.ts";

/** Where a Python installation or environment keeps things. */
export interface Interpreter {
  executable: string;
  isVirtual: boolean;
  /** Its `site-packages` folders, in the order that they are searched. */
  sites: string[];
  /** The folders that its packages' commands are installed in. */
  scripts: string[];
}

const CREATE = `
import sys
del sys.path[0]
import json, os, site, sysconfig, venv
venv.EnvBuilder(symlinks=True).create(sys.argv[1])
user = site.ENABLE_USER_SITE
known = site.getsitepackages() + ([site.getusersitepackages()] if user else [])
scripts = [os.path.dirname(sys.executable), sysconfig.get_path("scripts")]
print(json.dumps({
  "executable": sys.executable,
  "isVirtual": sys.prefix != sys.base_prefix,
  "sites": [path for path in sys.path if path in known],
  "scripts": ([os.path.join(site.getuserbase(), "bin")] if user else []) + scripts,
}))`;

/**
 * Creates an empty virtual environment with `python`, and describes that interpreter. Undefined if it is not installed.
 */
export async function createVenv(python: string, cwd: string, folder: string): Promise<Interpreter | undefined> {
  const ran = await run(python, cwd, ["-c", CREATE, folder], { env: { PYTHONPATH: undefined } }).catch((error) => {
    if (error instanceof NotInstalled) return undefined;
    throw error;
  });
  if (!ran) return undefined;
  if (ran.code === 0) return JSON.parse(ran.stdout.trim().split("\n").at(-1) ?? "");
  throw new Failure(
    `${python} could not make an environment for a worktree. Put a line that makes .venv under setup in bot/config.yaml.\n${outputOf(ran)}`,
  );
}
