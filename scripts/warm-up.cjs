// Runs one `rounds` command, and saves the code that V8 has compiled by its end.
const { renameSync, writeFileSync } = require("node:fs");
const { cachePath, start } = require("../dist/rounds.cjs");

const script = start();
process.on("exit", () => {
  writeFileSync(`${cachePath}.${process.pid}`, script.createCachedData());
  renameSync(`${cachePath}.${process.pid}`, cachePath);
});
