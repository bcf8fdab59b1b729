// Preloaded into `rounds`: kills it once the journal has grown by $KILL_AFTER lines, before anything follows from the last.
const fs = require("node:fs");

const JOURNAL = "system-agents/bot/journal.jsonl";
const lines = () => fs.readFileSync(JOURNAL, "utf8").split("\n").length;
const fatal = lines() + Number(process.env.KILL_AFTER);
const { closeSync } = fs;

fs.closeSync = (fd) => {
  const wasJournal = fs.fstatSync(fd).ino === fs.statSync(JOURNAL).ino;
  closeSync(fd);
  if (!wasJournal) return;
  const patched = fs.closeSync;
  fs.closeSync = closeSync;
  if (lines() >= fatal) process.kill(process.pid, "SIGKILL");
  fs.closeSync = patched;
};
