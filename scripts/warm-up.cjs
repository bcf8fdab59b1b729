// Runs one `rounds` command, and saves the code that V8 has compiled by its end.
const { renameSync, writeFileSync } = require("node:fs");
const { load } = require("../dist/rounds.cjs");

const { script, cachePath, main } = load(process.argv[2]);
main();
process.on("exit", () => {
  writeFileSync(`${cachePath}.${process.pid}`, script.createCachedData());
  renameSync(`${cachePath}.${process.pid}`, cachePath);
});
