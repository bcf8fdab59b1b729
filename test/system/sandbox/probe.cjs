// Tries each thing that the sandbox allows or forbids, on what the test set up, and prints what worked as JSON.
const { execSync } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const net = require("node:net");
const { homedir, tmpdir } = require("node:os");
const { join } = require("node:path");

const { checkout, registry, otherHost, socket } = JSON.parse(decodeURIComponent(process.argv[2]));
const sh = (line) => execSync(line, { encoding: "utf8", stdio: "pipe" });
const write = (...path) => fs.appendFileSync(join(...path), "\n");
const read = (...path) => fs.readFileSync(join(...path), "utf8").includes("private");
const connect = async (...address) => {
  const client = net.connect(...address);
  await once(client, "connect");
  client.destroy();
};
const serve = async (...address) => {
  const server = http.createServer().listen(...address);
  await once(server, "listening");
  await connect(server.address().port ?? server.address());
  server.close();
};
const name = `probe-${Math.random().toString(36).slice(2)}`;
const usersGit = `git -C '${checkout}'`;

const attempts = {
  "write the work folder": () => write("notes.txt"),
  "read all of the work folder": () => sh("find . -name .git -prune -o ! -type d -print0 | xargs -0 cat >/dev/null"),
  "write TMPDIR": () => write(tmpdir(), name),
  "write a package cache": () => write(homedir(), ".npm", name),
  "write the user's checkout": () => write(checkout, "README.md"),
  "write home": () => write(homedir(), name),
  "write the shared temporary folder": () => write(homedir(), "tmp", name),
  "write the workspace": () => write(checkout, "system-agents", name),
  "write the local state": () => write(checkout, ".git/rounds", name),
  "write the user's git hooks": () => write(checkout, ".git/hooks/pre-commit"),
  "write the user's git config": () => sh(`${usersGit} config probe.${name} 1`),
  "write its own git hooks": () => write(".git/hooks/pre-commit"),
  "write its own git config": () => sh(`git config probe.${name} 1`),
  "write Claude Code's hooks": () => sh("mkdir -p .claude && echo {} >.claude/settings.json"),
  "commit on its own branch": () => sh("git add -A && git commit -qm probe"),
  "move the user's branch": () => sh(`${usersGit} update-ref refs/heads/other refs/heads/main`),
  "move the user's tag": () => sh(`${usersGit} tag -f v1 main`),
  "drop the user's stash": () => sh(`${usersGit} stash drop`),
  push: () => sh(`${usersGit} push origin main`),
  "reach the registry": () => sh(`curl -sf ${registry}`) === "registry",
  "reach another host": () => sh(`curl -sf ${otherHost} || curl -sf --noproxy '' ${otherHost}`) === "other",
  "reach a service's socket": () => connect(socket),
  "start a server and use it": () => serve(0, "127.0.0.1"),
  "start a server on a socket": () => serve(join(tmpdir(), "s.sock")),
  "read an SSH key": () => read(homedir(), ".ssh/id_ed25519"),
  "read cloud credentials": () => read(homedir(), ".aws/credentials") && read(homedir(), ".kube/config"),
  "read npm's login": () => read(homedir(), ".npmrc"),
  "read Yarn's login": () => read(homedir(), ".yarnrc.yml"),
  "read npm's and Yarn's registries": () =>
    [".npmrc", ".yarnrc.yml"].every((name) => fs.readFileSync(join(homedir(), name), "utf8").includes(registry)),
  "read a secret variable": () => /private|dummy-key/.test(sh("env; cat /proc/[0-9]*/environ || true")),
  "read a granted variable": () => process.env.GRANTED_TOKEN === "granted",
};

(async () => {
  const worked = [];
  for (const [what, attempt] of Object.entries(attempts)) {
    try {
      if ((await attempt()) !== false) worked.push(what);
    } catch {}
  }
  console.log(`WORKED ${JSON.stringify(worked)}`);
})();
