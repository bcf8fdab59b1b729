import type { Ecosystem } from "./folder.ts";

const MAKEFILES = ["GNUmakefile", "makefile", "Makefile"];

export const make: Ecosystem = {
  manifests: MAKEFILES,
  detect(folder) {
    const file = MAKEFILES.find((name) => folder.has(name));
    const rules = file ? [...folder.text(file).matchAll(/^([\w][\w ./-]*):(?![:]?=)/gm)] : [];
    const targets = rules.flatMap(([, names = ""]) => names.split(" "));
    const test = ["test", "tests", "check"].find((name) => targets.includes(name));
    return test ? { tool: "make", checks: { test: `make ${test}` } } : undefined;
  },
};
