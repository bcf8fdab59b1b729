import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { givePythonEnvironment } from "../../../src/system/git/folder/python-environment.ts";
import { folderEnvironment } from "../../../src/system/git/folder-environment.ts";
import { git, open, save, started, write } from "./fixture.ts";

const FINDER = `import sys, importlib.machinery as m
MAPPING = {"shop": "TOP/src"}
class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        return m.PathFinder.find_spec(name, [MAPPING[name]]) if name in MAPPING else None
def install(): sys.meta_path.append(Finder)
`;

const INSTALLS = {
  "a path file": { "__editable__.shop-1.pth": "TOP/src\n" },
  "an import hook": {
    "__editable__.shop-1.pth": "import __editable___shop_finder; __editable___shop_finder.install()\n",
    "__editable___shop_finder.py": FINDER,
  },
  "a copy": {
    "shop/__init__.py": "WHOSE = 'installed'",
    "shop-1.dist-info/direct_url.json": '{"url": "URL", "dir_info": {}}',
  },
};

describe.skipIf(spawnSync("python3", ["--version"]).status !== 0)("a Python worktree", () => {
  test.each([
    ["a path file", "in the checkout, and active"],
    ["an import hook", "outside it, and active"],
    ["a copy", "in the checkout"],
    ["a path file", "copied"],
    ["a path file", "that setup brought with cp -R"],
    ["a path file", "that setup brought with ln -s"],
  ])("imports its own code when the project is installed as %s in an environment %s", async (kind, where) => {
    const { root, top, repo } = await started({ "pyproject.toml": "", "src/shop/__init__.py": "WHOSE = 'user'" });
    const venv = where.startsWith("outside") ? join(root, "elsewhere") : join(top, ".venv");
    execFileSync("python3", ["-m", "venv", "--without-pip", venv]);
    const site = join(venv, "lib", readdirSync(join(venv, "lib"))[0], "site-packages");
    for (const [name, text] of Object.entries({ ...INSTALLS[kind], "dependency.py": "" }))
      write(site, { [name]: text.replace("TOP", top).replace("URL", encodeURI(`file://${top}`)) });
    const script = `#!/bin/sh\n'''exec' "${venv}/bin/python" "$0" "$@"\n' '''\nimport dependency, shop; print(shop.WHOSE)`;
    write(venv, { "bin/runner": script }, 0o755);
    if (where.endsWith("active")) {
      vi.stubEnv("VIRTUAL_ENV", venv);
      vi.stubEnv("PATH", `${venv}/bin:${process.env.PATH}`);
    }

    const { path } = await open(repo, "bob", "T-2", where === "copied" ? [".venv"] : []);
    const brought = /with (\w+) (-\w)$/.exec(where);
    if (brought) execFileSync(brought[1], [brought[2], venv, join(path, ".venv")]);
    await givePythonEnvironment(repo, path);
    write(path, { "src/shop/__init__.py": "WHOSE = 'task'" });
    const line = 'runner; .venv/bin/runner; python3 -c "import shop, sys; print(shop.WHOSE, sys.prefix)"';
    const env = { ...process.env, ...folderEnvironment(path, "check") };
    expect(execFileSync("sh", ["-c", line], { cwd: path, env, encoding: "utf8" })).toBe(
      `task\ntask\ntask ${path}/.venv\n`,
    );
    await save(repo, path);
    expect(git(top, "diff", "--name-only", "main", "rounds/task/T-2")).toBe("src/shop/__init__.py");
  });
});
