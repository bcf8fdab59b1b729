import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readConfig } from "../../../src/core/protocol/settings/read-config.ts";
import { NO_GRANTS } from "../../../src/core/protocol/settings/sandbox.ts";
import { registriesOf } from "../../../src/store/registries.ts";
import { openWorkspace } from "../../../src/store/workspace.ts";
import { withheldVariables } from "../../../src/system/sandbox/credentials.ts";
import { sandboxPolicy } from "../../../src/system/sandbox/policy.ts";
import { grantFor, refusalsIn, remedyFor } from "../../../src/system/sandbox/refusal.ts";
import { projectRegistries, registryHosts } from "../../../src/system/sandbox/registries.ts";
import { runSandboxed } from "../../../src/system/sandbox/run-sandboxed.ts";
import { sandboxSupport } from "../../../src/system/sandbox/support.ts";
import { put } from "../../providers/stage.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { scrubbedEnv } from "../../support/scrubbed-env.ts";
import { useEnv } from "../../support/use-env.ts";
import { sandboxTest, serve } from "./support.ts";

const onLinux = process.platform === "linux";

function machine(env = {}) {
  const root = scratchFolder("rounds-sandbox-");
  const [home, project, cwd] = ["home", "project", "work"].map((name) => join(root, name));
  useEnv({ ...scrubbedEnv(home, { clis: [] }), ...env });
  for (const folder of [join(project, ".git"), cwd]) mkdirSync(folder, { recursive: true });
  writeFileSync(join(project, ".git/HEAD"), "ref: refs/heads/main\n");
  // As Codex leaves one in the temporary folder. It must not make a checkout of what is around the home folder.
  mkdirSync(join(root, ".git"));
  const policy = (grants = {}, more = {}) =>
    sandboxPolicy({
      cwd,
      project,
      protect: [],
      owner: root,
      writesFolder: true,
      grants: { ...NO_GRANTS, ...grants },
      ...more,
    });
  const run = (line, grants?, more?) => runSandboxed(line, policy(grants, more), { cwd, timeoutMs: 60_000 });
  return { root, home, project, cwd, policy, run };
}

test.each([
  [
    "home/.npmrc",
    "\ufeffregistry=https://a.test/npm/\r\n@corp:registry = https://b.test:8443\r\n; registry=https://no.test",
  ],
  [
    "home/.yarnrc.yml",
    'npmRegistryServer: "https://a.test"\nnpmScopes:\n  corp:\n    npmRegistryServer: https://b.test:8443',
  ],
  [
    "home/.config/pip/pip.conf",
    "[global]\nindex-url = https://me:pw@a.test/simple\nextra-index-url =\n  https://b.test:8443/",
  ],
  [
    "home/.cargo/config.toml",
    '[source.mirror]\nregistry = "sparse+https://a.test/"\n[registries.corp]\nindex = "https://b.test:8443"',
  ],
  [
    "project/bunfig.toml",
    '[install]\nregistry = "https://a.test"\n[install.scopes]\ncorp = { url = "https://b.test:8443" }',
  ],
  [
    "project/requirements.txt",
    "-i https://a.test/simple\n--extra-index-url https://b.test:8443\nflask # see https://no.test",
  ],
  [
    "project/pyproject.toml",
    `[project]\ndescription = "A registry, see https://no.test"\n[project.urls]\nHome = "https://no.test"
[[tool.uv.index]]\nname = "a"\nurl = "https://a.test"\n[[tool.poetry.source]]\nurl = "https://b.test:8443"`,
  ],
])("registries are learnt from %s", (file, text) => {
  const { root, project } = machine();
  put(join(root, file), text);
  expect(registryHosts(projectRegistries(project)).filter((host) => host.includes(".test"))).toEqual([
    "a.test",
    "b.test:8443",
  ]);
});

test("registries are learnt from variables, and a project's file is read once for each run", () => {
  const { project } = machine({
    GOPROXY: "https://a.test,direct",
    UV_INDEX: "corp=https://b.test",
    SITE: "https://no.test",
  });
  const [run, nextRun] = [1, 2].map(() => openWorkspace(join(project, "system-agents")));
  const before = registryHosts(registriesOf(run));
  put(join(project, ".npmrc"), "registry=https://later.test");
  expect(before.filter((host) => host.endsWith(".test"))).toEqual(["a.test", "b.test"]);
  expect(registryHosts(registriesOf(run))).toEqual(before);
  expect(registriesOf(nextRun)).toContain("later.test");
});

test("secret-looking variables are withheld, by name or by a password in the value", () => {
  const secret = { STRIPE_KEY: "x", PGPASSWORD: "x", DATABASE_URL: "x", SENTRY_DSN: "x", CACHE: "redis://:pw@host" };
  const plain = { PWD: "/", TOKENIZERS_PARALLELISM: "1", API_URL: "https://host", PIP_INDEX_URL: "https://a:b@host" };
  expect(withheldVariables({ ...secret, ...plain, NPM_TOKEN: "x" }, ["NPM_TOKEN"])).toEqual(Object.keys(secret));
});

test.each([
  ["sandbox: false", false],
  ["sandbox: off", false],
  ["sandbox:", undefined],
  ["sandbox:\n  domains: https://API.stripe.com/v1", { ...NO_GRANTS, domains: ["api.stripe.com"] }],
  ["sandbox: {write: [$HOME/x/**], env: [$DB]}", { ...NO_GRANTS, write: ["~/x"], env: ["DB"] }],
  ["checks: {e2e: x}\nsandbox: {outside: [E2E, setup]}", { ...NO_GRANTS, outside: ["check:e2e", "setup"] }],
])("the config %j is read", (text, sandbox) => expect(readConfig(text).sandbox).toEqual(sandbox));

test.each([
  ["sandbox:\n  domain: [a.test]", /:2: .*Did you mean "domains"/],
  ["sandbox:\n  domains: ['*']", /:2: .*is not a host/],
  ["sandbox:\n  domains: [localhost]", /:2: .*needs its port/],
  ["sandbox:\n  env: [KEY=hunter2]", /:2: sandbox.env: it takes a variable's name alone/],
  ["checks: {e2e: x}\nsandbox:\n  outside: [check:e2ee]", /:3: .*Did you mean "e2e"/],
  ["sandbox: strict", /:1: .*true.*false/],
])("the config %j is refused", (text, fault) => expect(() => readConfig(text)).toThrow(fault));

test.runIf(onLinux).each([
  ["Error: EROFS: read-only file system, mkdir 'HOME/.cache/ms-playwright/x'", "write", "~/.cache/ms-playwright"],
  ["OSError: [Errno 30] Read-only file system: 'HOME/.gradle/caches/a b'", "write", "~/.gradle"],
  ["/bin/sh: 1: cannot create /srv/out/log: Read-only file system", "write", "/srv/out"],
  ["touch: cannot touch 'HOME/.bashrc': Read-only file system", "outside", "check:e2e"],
  ["touch: cannot touch 'PROJECT/src/a': Read-only file system", "outside", "check:e2e"],
  ["deny network-outbound api.stripe.com:443 (host is not on the allow list)", "domains", "api.stripe.com"],
  ["Cannot connect to the Docker daemon at unix:///nowhere. Is it running?", "outside", "check:e2e"],
  ["Error: getaddrinfo EAI_AGAIN api.stripe.com\ngetaddrinfo EAI_AGAIN no.such.invalid", "domains", "api.stripe.com"],
  ["Error: getaddrinfo EAI_AGAIN pypi.org", "outside", "check:e2e"],
  ["KeyError: 'DATABASE_URL'", "env", "DATABASE_URL"],
  ["npm error code E401", "env", "NPM_TOKEN"],
])("%s is mended by %s", (output, key, value) => {
  const { home, project, policy } = machine({ DATABASE_URL: "x", NPM_TOKEN: "x" });
  const refusals = refusalsIn(output.replace("HOME", home).replace("PROJECT", project), policy());
  expect(refusals.map((refusal) => remedyFor(refusal, "check:e2e"))).toEqual([{ key, value }]);
});

test.runIf(onLinux)("a machine without the programs is told how to install them", () => {
  const bin = join(put(join(scratchFolder("rounds-bin-"), "dnf"), ""), "..");
  put(join(bin, "bash"), "");
  expect(sandboxSupport(bin)).toMatchObject({ kind: "unavailable", fix: "sudo dnf install bubblewrap socat" });
});

sandboxTest(
  "a command keeps its exit status, sees no placeholder, and gets its own variables and folders",
  async () => {
    const { root, cwd, run } = machine();
    // Outside the sandbox, this would stand in for the program that starts it.
    put(join(cwd, "bin/bwrap"), "#!/bin/sh\necho escaped");
    const more = { write: [join(root, "results")], env: { PATH: `${cwd}/bin:/usr/bin:/bin`, WORDS: "it's $here" } };
    expect(await run('find . ! -type d; echo "$WORDS" | tee ../results/a', {}, more)).toEqual({
      kind: "passed",
      output: expect.stringMatching(/^.\/bin\/bwrap\nit's \$here\n?$/),
      refused: [],
    });
    expect(await run("exit 3")).toMatchObject({ kind: "failed", refused: [] });
  },
);

sandboxTest("a failed command says what was refused, and the narrow grant opens it", async () => {
  const { run } = machine();
  const port = await serve("database");
  const direct = `node -e 'net.connect(${port}, "127.0.0.1", () => process.exit())'`;

  const viaProxy = await run(`curl -sf --noproxy '' http://127.0.0.1:${port}`);
  expect(viaProxy.refused).toEqual([{ kind: "host", host: `127.0.0.1:${port}` }]);
  if (onLinux) expect((await run(direct)).refused).toEqual([{ kind: "loopback", port }]);
  expect((await run(direct, { domains: [grantFor({ kind: "loopback", port }).value] })).kind).toBe("passed");
});

sandboxTest("npm gets its settings without the login, which a grant shows read-only", async () => {
  const { home, run } = machine();
  put(join(home, ".npmrc"), "@corp:registry=https://a.test/\n//a.test/:_authToken=planted-npm\n");
  put(join(home, ".bashrc"), "export PAY_TOKEN='planted-9f8e7d'\n");
  put(join(home, ".profile"), "export EDITOR=vi\n");
  const { output } = await run(
    'npm config get @corp:registry; cat ~/.npmrc ~/.bashrc ~/.profile "$npm_config_userconfig"',
  );
  expect(output).toMatch(/^https:\/\/a\.test\/.*EDITOR=vi/s);
  expect(output).not.toContain("planted");

  const { refused } = await run("echo npm error code E401; false");
  expect(refused.map(grantFor)).toEqual([{ key: "write", value: "~/.npmrc" }]);
  const granted = await run("cat ~/.npmrc; echo x >> ~/.npmrc", { write: ["~/.npmrc"] });
  expect([granted.kind, granted.output]).toEqual(["failed", expect.stringContaining("planted-npm")]);
});

sandboxTest.runIf(onLinux)("package managers can read their settings, in which each login is a dummy", async () => {
  const { home, run } = machine();
  const settings = {
    ".npmrc": `//a.test/:_authToken = LOGIN\r\n//b.test/:_authToken=\${NPM_TOKEN}\r\nalways-auth=true\r\n`,
    ".yarnrc": 'registry "https://a.test"\n"//a.test/:_authToken" "LOGIN"\n',
    ".yarnrc.yml": "npmRegistries:\n  //a.test:\n    npmAuthToken: LOGIN\n    npmAuthIdent: 'LOGIN'\n",
    ".bunfig.toml": '# A token for work\n[install.scopes]\ncorp = { token = "LOGIN", url = "https://a.test" }\n',
    ".config/pnpm/rc": "//a.test/:_password=LOGIN\n",
    ".config/pnpm/auth.ini": "//a.test/:_auth=LOGIN\n",
  };
  for (const [name, text] of Object.entries(settings)) put(join(home, name), text.replaceAll("LOGIN", "pl/ant+ed=="));
  const { output } = await run(`cd; cat ${Object.keys(settings).join(" ")}`);
  const words = (text) => text.trim().split(/\s+/);
  expect(words(output.replace(/fake_value_[\w-]+/g, "LOGIN"))).toEqual(words(Object.values(settings).join("")));
});

sandboxTest.runIf(onLinux)("an .npmrc that cannot be masked, as it is not UTF-8, is hidden", async () => {
  const { home, run } = machine();
  writeFileSync(join(home, ".npmrc"), "init-author-name=Zoë\n//a.test/:_authToken=planted\n", "latin1");
  expect((await run("cat ~/.npmrc")).output).toContain("Permission denied");
});

sandboxTest.runIf(onLinux)("a socket that closes as the sandbox starts does not fail the command", async () => {
  const { root, run } = machine();
  const socket = join(root, "service.sock");
  await serve("service", socket);
  const bwrap = `#!/bin/sh\ncase "$*" in *${socket}*) rm ${socket};; esac\nPATH=\${PATH#*:} exec bwrap "$@"`;
  put(join(root, "bin/bwrap"), bwrap);
  useEnv({ ...process.env, PATH: `${root}/bin:${process.env.PATH}` });
  expect(await run("echo ran")).toEqual({ kind: "passed", output: expect.stringMatching(/^ran\n?$/), refused: [] });
  expect(existsSync(socket)).toBe(false);
});

sandboxTest.runIf(onLinux)("a command's first request waits for a proxy that is slow to start", async () => {
  const { root, run } = machine();
  const host = `127.0.0.1:${await serve("other")}`;
  put(
    join(root, "bin/socat"),
    `#!/bin/sh\ncase "$1" in TCP-LISTEN*) sleep 0.2;; esac\nPATH=\${PATH#*:} exec socat "$@"`,
  );
  useEnv({ ...process.env, PATH: `${root}/bin:${process.env.PATH}` });
  expect((await run(`curl -sf --noproxy '' http://${host}`)).refused).toEqual([{ kind: "host", host }]);
});

test.runIf(onLinux)("a TMPDIR in /dev/shm, which no sandbox sees, is not used for one", () => {
  expect(machine({ TMPDIR: "/dev/shm" }).policy().tmp).toMatch(/^\/tmp\//);
});
