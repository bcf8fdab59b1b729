import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { programFor } from "../src/cli/program.ts";

const ROOT = join(import.meta.dirname, "..");
const PAGES = ["docs", "skills", "agents", "chatrooms", "tasks"]
  .flatMap((folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((file) => join(folder, file)))
  .filter((file) => file.endsWith(".md"))
  .concat("README.md", "CHANGELOG.md");

const read = (page) => readFileSync(join(ROOT, page), "utf8");
const found = (text, pattern) => [...text.matchAll(pattern)].map(([, part]) => part);
const anchorsOf = (page) =>
  found(read(page), /^#+ (.*)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("every link leads to a file and a heading that exist", () => {
  const broken = PAGES.flatMap((page) =>
    found(read(page), /\]\((?!https?:)([^)]+)\)/g)
      .filter((link) => {
        const [file, anchor] = link.split("#");
        const target = file ? join(dirname(page), file) : page;
        return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map((link) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test("the README lists every page, and the page of commands every command", async () => {
  const pages = PAGES.filter((page) => page.startsWith("docs/"));
  expect(pages.filter((page) => !read("README.md").includes(`](${page})`))).toEqual([]);
  const names = (await programFor()).commands.map((command) => command.name());
  expect(names.filter((name) => !new RegExp(`\`(rounds )?${name}[ \`]`).test(read("docs/commands.md")))).toEqual([]);
});

test("every command line that is shown names a command and options that exist", async () => {
  const program = await programFor();
  const isWrong = (line) => {
    const words = line.replaceAll(/"[^"]*"|'[^']*'/g, "TEXT").split(/ +/);
    let command = program;
    for (const word of words) {
      const inner = command.commands.find((inner) => inner.name() === word);
      if (inner) command = inner;
      else if (/^[a-z]/.test(word) && command.commands.length > 0) return true;
      else break;
    }
    const flags = words.flatMap((word) => /^--[a-z-]+/.exec(word) ?? []);
    return flags.some((flag) => !command.options.some(({ long }) => long === flag));
  };
  const lines = PAGES.flatMap((page) => found(read(page), /(?:^ *|`)rounds ([^`\n#|]+)/gm));
  expect(lines.length).toBeGreaterThan(100);
  expect(lines.filter(isWrong)).toEqual([]);
});
