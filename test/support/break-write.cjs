// A `--require` preload that breaks a process at the n-th call by which it changes a file.
//
//   BREAK_AT=n BREAK_WITH=kill   SIGKILL in place of that call. A write gets half its bytes out first.
//   BREAK_AT=n BREAK_WITH=full   from that call on, the disk is full. A write gets half its bytes out first.
//
// It says "broke" on standard error if it came to that call.
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");

const { BREAK_AT, BREAK_WITH } = process.env;
const real = { ...fs };
const NEED_SPACE = ["openSync", "mkdirSync", "writeSync", "writeFileSync", "linkSync", "fsyncSync", "fdatasyncSync"];
const OTHERS = ["renameSync", "rmSync", "unlinkSync", "truncateSync", "ftruncateSync"];

function changesAFile(name, [target, flags = "r"]) {
  if (name === "openSync") return /[wa]/.test(flags) && !real.existsSync(target);
  if (name === "mkdirSync") return !real.existsSync(target);
  return target !== 1 && target !== 2;
}

let calls = 0;
let nested = false;
for (const name of [...NEED_SPACE, ...OTHERS]) {
  fs[name] = (...args) => {
    if (nested) return real[name](...args);
    nested = true;
    try {
      if (changesAFile(name, args) && ++calls >= Number(BREAK_AT)) fail(name, args);
      return real[name](...args);
    } finally {
      nested = false;
    }
  };
}
syncBuiltinESMExports();

function fail(name, [target, content]) {
  if (calls === Number(BREAK_AT)) {
    real.writeSync(2, "broke\n");
    const bytes = name.startsWith("write") && Buffer.from(content);
    if (bytes) real.writeFileSync(target, bytes.subarray(0, bytes.length >> 1));
  }
  if (BREAK_WITH === "kill") process.kill(process.pid, "SIGKILL");
  if (NEED_SPACE.includes(name))
    throw Object.assign(new Error(`ENOSPC: no space left on device, ${name}`), { code: "ENOSPC", syscall: name });
}
