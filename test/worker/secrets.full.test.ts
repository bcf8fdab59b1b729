import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REPORT, script, until } from "../support/project.ts";
import { awaitSign, farm, freePort, sign } from "./farm.ts";

const PASSWORD = "p@ss/w0rd#of-redis";
const AT_HOME = "home-secret-0123456789";
const ON_WORKER = "worker-secret-0123456789";

test("no secret and no unrelated mail crosses the queue, and the password is never shown", async () => {
  const work = [
    `echo "$DEPLOY_KEY"; env > "$SIGNS/env"; ${sign("begun")}; ${awaitSign("go")}`,
    'echo "$DEPLOY_KEY" > ~/a; rounds send --subject "key $DEPLOY_KEY" --attach ~/a',
    `echo work > work; ${REPORT}`,
  ].join("\n");
  const f = await farm({
    password: PASSWORD,
    env: { SERVICE_TOKEN: AT_HOME },
    files: { ".gitignore": ".env\n", ".env": "in-dot-env" },
    agents: {
      // biome-ignore lint/suspicious/noTemplateCurlyInString: a reference, as a role writes it
      alice: script(work, { env: { DEPLOY_KEY: "${SERVICE_TOKEN}" } }),
      bob: script("true", { text: "role-of-bob" }),
    },
    config: {
      copy: [".env"],
      notify: "true webhook-address",
      checks: { t: "echo $SERVICE_TOKEN; mkdir once || true" },
      gates: ["check:t"],
    },
  });
  f.write("system-agents/agents/alice/knowhow/note.md", `The token is ${AT_HOME}`);
  f.write("system-agents/agents/bob/checkpoint.md", "checkpoint-of-bob");
  await f.ok("send", "bob", "--to", "bob", "--subject", "mail-for-bob");
  f.write(
    "system-agents/chatrooms/general/by-hand.md",
    `---\nfrom: user\nto: alice\nsubject: mail-for-alice ${AT_HOME}\n---\n`,
  );
  await f.add("Deploy", "alice");
  const crossed = [];
  const monitor = await f.redis.client().monitor();
  monitor.on("error", () => {}).on("monitor", (_time, args) => crossed.push(args.join(" ")));
  const worker = await f.worker("one", [], { env: { SERVICE_TOKEN: ON_WORKER } });

  const started = await f.run("--detach");
  await f.signed("begun");
  const { pid } = (await f.json("status")).run;
  const commandLines = [pid, worker.child.pid].map((id) => readFileSync(`/proc/${id}/cmdline`, "utf8"));
  f.sign("go");
  await until(async () => !(await f.json("status")).run);
  monitor.disconnect();

  expect(await f.landings()).toEqual(["T-001"]);
  const text = crossed.join("\n");
  const decoded = [...text.matchAll(/base64\\?":\\?"([\w+/=]*)/g)].map(([, data]) => Buffer.from(data, "base64"));
  const all = [text, ...decoded].join("\n");
  for (const sent of ["mail-for-alice [redacted]", "The token is [redacted]", "key [redacted]"])
    expect(all).toContain(sent);
  for (const kept of [AT_HOME, ON_WORKER, "in-dot-env", "webhook-address", "-of-bob", "mail-for-bob"])
    expect(all).not.toContain(kept);

  const agentsEnv = readFileSync(join(f.env.SIGNS, "env"), "utf8");
  expect(agentsEnv).toContain(`DEPLOY_KEY=${ON_WORKER}`);
  expect(worker.said()).toContain(`redis://:***@127.0.0.1:${f.port}`);
  const shown = [started, worker.said(), agentsEnv, ...commandLines, f.read(f.local("detached.log"))];
  expect([...shown, JSON.stringify(f.events())].join()).not.toContain("w0rd");
});

test("a secret that is written into a role is refused before it crosses", async () => {
  const f = await farm({ agents: { alice: script(REPORT, { env: { API_TOKEN: AT_HOME } }) } });
  await f.add("Deploy", "alice");
  const { exitCode, all } = await f.startRun().child;
  expect([exitCode, all]).toEqual([1, expect.stringContaining("agents/alice/role.md: API_TOKEN holds a secret")]);
  expect(all).not.toContain(AT_HOME);
});

test("a wrong password or database is named, without the password", async () => {
  const f = await farm({ password: PASSWORD });
  const said = async (url) => (await f.start(["run"], { env: { ROUNDS_QUEUE: url } })).all;
  const wrong = await said(`redis://:not-the-one@127.0.0.1:${f.port}`);
  expect(wrong).toMatch(/^Redis at redis:\/\/:\*\*\*@127.0.0.1:\d+ cannot be used: WRONGPASS/);
  expect(wrong).not.toContain("not-the-one");
  expect(await said(`redis://127.0.0.1:${f.port}`)).toContain("Give its password in the URL");
  expect(await said(`${f.url}/99`)).toContain("DB index is out of range");
});

test("TLS comes through the URL, and a certificate is checked", async () => {
  const f = await farm({
    agents: { alice: script(`echo hi > a; ${REPORT}`) },
    async redisArgs(p, port) {
      const [key, cert] = [join(p.folder, "key.pem"), join(p.folder, "cert.pem")];
      const subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"];
      await p.exec("openssl", [
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-keyout",
        key,
        "-out",
        cert,
        ...subject,
      ]);
      return [
        "--port",
        0,
        "--tls-port",
        port,
        "--tls-cert-file",
        cert,
        "--tls-key-file",
        key,
        "--tls-auth-clients",
        "no",
      ];
    },
  });
  await f.add("Greet", "alice");
  expect((await f.startRun().child).all).toContain("begins with rediss://");
  f.url = `rediss://127.0.0.1:${f.port}/2`;
  expect((await f.startRun().child).all).toContain("?ca=FILE");
  f.url += `?ca=${join(f.folder, "cert.pem")}`;
  await f.worker("one");
  await f.run();
  expect(await f.landed("a")).toBe("hi");
});

test("a key that another agent's role refers to reaches no check on a worker", async () => {
  const f = await farm({
    agents: {
      alice: script(`echo work > work; ${REPORT}`),
      // biome-ignore lint/suspicious/noTemplateCurlyInString: a reference, as a role writes it
      bob: { env: { ANTHROPIC_API_KEY: "${BOBS}" } },
    },
    config: { checks: { t: 'env > "$SIGNS/env"' }, gates: ["check:t"] },
  });
  await f.add("Work", "alice");
  await f.worker("one", [], { env: { BOBS: ON_WORKER } });
  await f.run();
  expect(readFileSync(join(f.env.SIGNS, "env"), "utf8").match(/^BOBS=.*/gm)).toBeNull();
});

test("a key that the worker's own config gives another agent reaches no check there", async () => {
  const f = await farm({
    agents: { alice: script(`echo work > work; ${REPORT}`), bob: {} },
    config: { checks: { t: 'env > "$SIGNS/env"' }, gates: ["check:t"] },
  });
  await f.add("Work", "alice");
  // biome-ignore lint/suspicious/noTemplateCurlyInString: a reference, as the config writes it
  f.write("../own/rounds/config.yaml", 'agents:\n  bob:\n    env:\n      ANTHROPIC_API_KEY: "${BOBS}"\n');
  await f.worker("one", [], { env: { BOBS: ON_WORKER, XDG_CONFIG_HOME: f.at("../own") } });
  await f.run();
  expect(readFileSync(join(f.env.SIGNS, "env"), "utf8").match(/^BOBS=.*/gm)).toBeNull();
});

test("a Redis Cluster is refused by name", async () => {
  const redisArgs = async (_, port) => ["--port", port, "--cluster-enabled", "yes", "--cluster-port", await freePort()];
  const f = await farm({ redisArgs });
  expect((await f.rounds("run", "--queue", f.url)).all).toMatch(/it is a Redis Cluster.*not in cluster mode/);
});
