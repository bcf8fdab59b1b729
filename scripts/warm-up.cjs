// Runs one `rounds` command, and saves the code that V8 has compiled by its end.
const { renameSync, writeFileSync } = require("node:fs");
const { load } = require("../dist/rounds.cjs");

const { compiled, main } = load(process.argv[2]);
main();
process.on("exit", () => {
  for (const { script, cachePath } of compiled) {
    writeFileSync(`${cachePath}.${process.pid}`, script.createCachedData());
    renameSync(`${cachePath}.${process.pid}`, cachePath);
  }
});
