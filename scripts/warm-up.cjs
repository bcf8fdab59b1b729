// Runs one `rounds` command, and saves the code that V8 has compiled by its end.
const { renameSync, writeFileSync } = require("node:fs");
const { cachePath, load } = require("../dist/rounds.cjs");

const { script, main } = load();
main();
process.on("exit", () => {
  writeFileSync(`${cachePath}.${process.pid}`, script.createCachedData());
  renameSync(`${cachePath}.${process.pid}`, cachePath);
});
