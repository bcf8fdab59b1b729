import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PROVIDERS } from "../../src/core/protocol/settings/role.ts";

const SOURCE = join(import.meta.dirname, "../../src");
const OWN_FILES = new RegExp(`^providers/(${PROVIDERS.join("|")})[/.]|^core/protocol/settings/(abilities|role)\\.ts$`);

/** `command` and `manual` are ordinary words too, so they count only beside a provider. */
const NAMES_A_PROVIDER =
  /["'](claude|codex|gemini|copilot|acp)["']|provider\b.*[!=]== *["'](command|manual)["']|\["(command|manual)", "(command|manual)"\]/i;

test("outside a provider's folder, code asks for an ability and never for a name", () => {
  const files = readdirSync(SOURCE, { recursive: true }).filter(
    (file) => /\.tsx?$/.test(file) && !OWN_FILES.test(file),
  );
  const found = files.flatMap((file) =>
    readFileSync(join(SOURCE, file), "utf8")
      .split("\n")
      .flatMap((line, n) => (NAMES_A_PROVIDER.test(line) ? `src/${file}:${n + 1}` : [])),
  );
  expect(files.length).toBeGreaterThan(100);
  expect(found).toEqual([]);
});
