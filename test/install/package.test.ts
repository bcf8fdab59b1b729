import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };

// For `npm install --global git+…`, npm unpacks a package's dependencies into a folder that its own `prepare` step is
// deleting at that moment, and fails at random. The build bundles every library, so each belongs in devDependencies.
test("the package has no dependencies of its own to install", () => {
  expect(manifest).not.toHaveProperty("dependencies");
});
