// The import rules of docs/architecture.md, stated once.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

/** A folder may import from those before it. Folders in one row do not import from each other. */
const LAYERS = [
  ["core/protocol"],
  ["core/proof"],
  ["core/board"],
  ["core/schedule"],
  ["core/briefing"],
  ["installation.ts"],
  ["system"],
  ["store"],
  ["providers"],
  ["turns"],
  ["engine"],
  ["worker"],
  ["api"],
  ["mcp", "web"],
  ["cli"],
  ["plugins"],
];

/** Libraries that read no file, clock or random number. */
const PURE_LIBRARIES =
  /^(@rgrove\/parse-xml|ajv|date-fns|diff|fastest-levenshtein|markdown-it|picomatch|yaml|zod)(\/|$)/;

const SOURCE = join(import.meta.dirname, "../src");
const files = readdirSync(SOURCE, { recursive: true }).filter((file) => /(?<!\.d)\.tsx?$/.test(file));

/** `atLoad` is false for an import of types alone, and for `import()`. */
const imports = files.flatMap((from) => {
  const found = readFileSync(join(SOURCE, from), "utf8").matchAll(
    /^import (type )?[^;]*?"([^"]+)"|\b(import)\("([^"]+)"/gm,
  );
  return [...found].map(([, type, named, later, path = named]) => ({
    from,
    to: path.startsWith(".") ? join(dirname(from), path) : path,
    isOwn: path.startsWith(".") && /\.tsx?$/.test(path),
    isLibrary: !path.startsWith("."),
    atLoad: !type && !later,
  }));
});

const folderOf = (file) => LAYERS.flat().find((folder) => `${file}/`.startsWith(`${folder}/`));
const layerOf = (file) => LAYERS.findIndex((row) => row.includes(folderOf(file)));
const named = ({ from, to }) => `${from} → ${to}`;

test("every file is in a layer, and imports only from its own folder and earlier layers", () => {
  const upward = ({ from, to }) => folderOf(from) !== folderOf(to) && layerOf(to) >= layerOf(from);
  expect(files.filter((file) => !folderOf(file))).toEqual([]);
  expect(imports.filter((edge) => edge.isOwn && upward(edge)).map(named)).toEqual([]);
});

test("the core uses pure libraries alone", () => {
  const impure = imports.filter(
    ({ from, to, isLibrary }) => from.startsWith("core/") && isLibrary && !PURE_LIBRARIES.test(to),
  );
  expect(impure.map(named)).toEqual([]);
});

test("no file needs itself in order to load", () => {
  const edges = imports.filter(({ isOwn, atLoad }) => isOwn && atLoad);
  const cycles = [];
  const done = new Set();
  const visit = (file, path) => {
    if (path.includes(file)) return cycles.push([...path.slice(path.indexOf(file)), file].join(" → "));
    if (done.has(file)) return;
    for (const { from, to } of edges) if (from === file) visit(to, [...path, file]);
    done.add(file);
  };
  for (const file of files) visit(file, []);
  expect(cycles).toEqual([]);
});
