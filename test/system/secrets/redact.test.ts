import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { guardProject, redact } from "../../../src/system/secrets/redact.ts";
import { project, script } from "../../support/project.ts";
import { scratch } from "../../support/scratch.ts";
import { useEnv } from "../../support/use-env.ts";

test.each([
  ["MY_API_KEY", "a$&b.c*d+1234", true],
  ["npm_token", "npm_0123456789", true],
  ["AWS_SECRET_ACCESS_KEY", "wJalr/K7MDENG+bPxRfiCY", true],
  ["UNRELATED", `sk-ant-api03-${"x".repeat(40)}`, true],
  ["UNRELATED", `ghp_${"x".repeat(36)}`, true],
  ["UNRELATED", "task-ant-farm-simulation-of-the-year", false],
  ["SSH_KEY", "/home/me/.ssh/id", false],
  ["POSTGRES_PASSWORD", "postgres", false],
  ["KEYBOARD_LAYOUT", "us-international", false],
  ["USE_TOKEN", "1", false],
  ["SORT_KEY", "created_at", false],
  ["CACHE_KEY", "userProfile-v2", false],
  ["TOKEN_EXPIRY", "86400000", false],
  ["PASSWORD_FIELD", "password_hash", false],
  ["DB_PASSWORD", "correct-horse-battery", true],
  ["PGPASSWORD", "12345678", true],
  ["MAPS_KEY", "9f8e7d6c5b4a", true],
  ["UNRELATED", `sk_live_${"x".repeat(24)}`, true],
  ["UNRELATED", `AKIA${"X".repeat(16)}`, true],
  ["UNRELATED", `xoxb-1${"x".repeat(30)}`, true],
  ["UNRELATED", `eyJ${"x".repeat(20)}.eyJ${"x".repeat(20)}.${"x".repeat(30)}`, true],
])("%s=%s is masked: %s", (name, value, masked) => {
  useEnv({ [name]: value });
  expect(redact(`<${value}> ${value}`)).toBe(masked ? "<[redacted]> [redacted]" : `<${value}> ${value}`);
});

test.each([
  [".env", "\ufeffexport API_TOKEN='tok-first-value' # mine\r\n", "got tok-first-value", "got [redacted]"],
  ["apps/web/.env.local", "DB=postgres://app:Pass%2Fword1@db/app", "Pass/word1 Pass%2Fword1", "[redacted] [redacted]"],
  [
    ".envrc",
    "use nix\nexport DSN=https://0a1b2c3d4e5f6a7b8c9d0e1f@logs.test/1",
    "https://0a1b2c3d4e5f6a7b8c9d0e1f@logs.test/1",
    "[redacted]",
  ],
  [
    ".env",
    "DB_PASS=sunshine\nDB=pg://me:sunshine@db",
    "sunshine DB_PASS=sunshine pg://me:sunshine@db",
    "sunshine DB_PASS=[redacted] pg://me:[redacted]@db",
  ],
  [".env", "NODE_ENV=development\nSORT_KEY=created_at", "development by created_at", "development by created_at"],
  [
    ".env",
    "DB_PASS=administrator",
    "the administrator: DB_PASS=administrator",
    "the administrator: DB_PASS=[redacted]",
  ],
  ["none", "", `//npm.test/:_authToken=${"Zq81".repeat(6)}`, "//npm.test/:_authToken=[redacted]"],
  ["none", "", `AccountName=a;AccountKey=${"Zq81".repeat(21)}==;`, "AccountName=a;AccountKey=[redacted];"],
  [".env.example", "API_TOKEN=your-token-here", "your-token-here", "your-token-here"],
  [
    "none",
    "",
    "redis://:x9Kq2mPz7w@cache pg://user:password@localhost",
    "redis://:[redacted]@cache pg://user:password@localhost",
  ],
  [
    "none",
    "",
    `-----BEGIN RSA PRIVATE KEY-----\n${"MIIx".repeat(16)}\n${"abcd".repeat(5)}\nnext`,
    "-----BEGIN RSA PRIVATE KEY-----[redacted]\nnext",
  ],
])("with %s holding %j, %j is written as %j", (file, content, text, masked) => {
  guardProject(scratch({ [file]: content }).path);
  expect(redact(text)).toBe(masked);
});

const KEY = "Kq9f8e7d6c5b4a39281706f5";

test.each([
  [".env", "DB_PASSWORD=Xy7#kq92LmPz # mine", "Xy7#kq92LmPz"],
  [".env", "DB_PASSWORD: colon-Pass-77", "colon-Pass-77"],
  [".env", "# API_TOKEN=old-9f8e7d6c\nAPI_TOKEN=new-1a2b3c4d", "old-9f8e7d6c"],
  [".env", "API_TOKEN=first-9f8e7d\nAPI_TOKEN=second-1a2b3c", "first-9f8e7d"],
  [".env", 'DB_PW="a\\"b\\$cd-99xyzQ"', 'a"b$cd-99xyzQ'],
  [".env", 'DB_PW=a"b-json-99', 'a\\"b-json-99'],
  [".env", 'A="open\nAPI_TOKEN=after-992\nB="x"', "after-992"],
  [".env", Buffer.from("# caf\xe9\nAPI_TOKEN=latin-9f8e", "latin1"), "latin-9f8e"],
  [".env", Buffer.from("\ufeffAPI_TOKEN=wide-9f8e\r\n", "utf16le"), "wide-9f8e"],
  [".env", "CONN=Server=db;User Id=sa;Password=Sq1-Pass-99;", "Sq1-Pass-99"],
  [".env", "DB=jdbc:postgresql://db/app?user=a&password=Jd-Pass-99", "Jd-Pass-99"],
  [".env", "DSN=app:Go-Pass-99@tcp(db:3306)/app", "Go-Pass-99"],
  [".env", "DB=postgres://app:Sl/ash-99@db/app", "Sl/ash-99"],
  [".env", `AWS_SECRET_ACCESS_KEY=/Jalr9XUtnFEMI7K${KEY}`, `/Jalr9XUtnFEMI7K${KEY}`],
  [".env", `AUTH_TOKEN="Bearer a${KEY}"`, `a${KEY}`],
  [".env", `RPC_URL=https://rpc.test/v2/b${KEY}`, `b${KEY}`],
  [".envrc.local", "export A=1 API_TOKEN=two-9f8e7d6c;", "two-9f8e7d6c"],
  [".env_prod", `API_TOKEN="$\{API_TOKEN:-else-9f8e7d6c}"`, "else-9f8e7d6c"],
  ["env.local", "API_TOKEN=bare-9f8e7d6c", "bare-9f8e7d6c"],
  [".envrc", `API_TOKEN=$(echo c${KEY} | base64 -d)`, `c${KEY}`],
  [".env", `FEED=https://feed.test/d${KEY}/all.json`, `d${KEY}`],
  [".env copy", "API_TOKEN=copy-9f8e7d6c", "copy-9f8e7d6c"],
  [".devcontainer/devcontainer.env", "API_TOKEN=box-9f8e7d6c", "box-9f8e7d6c"],
])("%s holding %j has the secret %s", (file, content, secret) => {
  const { path } = scratch({ [file]: "" });
  writeFileSync(join(path, file), content);
  guardProject(path);
  expect(redact(`got ${secret}.`)).toBe("got [redacted].");
});

test.each([
  [".env", "API_KEY=your-api-key-here", "your-api-key-here"],
  [".env", "EOS_TOKEN=<|endoftext|>", "<|endoftext|>"],
  [".env", "DB_PASSWORD=Password", "Password"],
  [".env", "DB=postgres://shop_dev:shop_dev@localhost/shop_dev", "shop_dev"],
  [".env", "POSTGRES_DB=my_shop_db\nPOSTGRES_PASSWORD=my_shop_db", "my_shop_db"],
  [".env", "APP=http://localhost:3000/users/@me", "http://localhost:3000/users/@me"],
  [".env", "# TOKEN=ask the team lead\n# TOKEN: see the wiki", "ask the team lead, or see the wiki"],
  [
    ".env",
    "GOOGLE_APPLICATION_CREDENTIALS=service-account.json",
    "GOOGLE_APPLICATION_CREDENTIALS=service-account.json",
  ],
  [".env", "JWT_PRIVATE_KEY=./keys/private.pem", "./keys/private.pem"],
  [".env", "SSL_PRIVATE_KEY=C:\\certs\\server.key", "C:\\certs\\server.key"],
  [".envrc", "export CI_TOKEN=$(gh auth token)\nPAY_TOKEN=op://dev/pay/token", "$(gh auth token) op://dev/pay/token"],
  [".env", "JWT_SECRET=jwt_secret\nSECRET_KEY=my-secret-key", "jwt_secret my-secret-key"],
  [".env", "MAIL_PASSWORD=null", "MAIL_PASSWORD=null"],
  [".env_example", "API_TOKEN=made-up-1234", "made-up-1234"],
])("%s holding %j leaves %s alone", (file, content, words) => {
  guardProject(scratch({ [file]: content }).path);
  expect(redact(words)).toBe(words);
});

test("a value of .env reaches nothing that is committed, and the user is told of a redaction", async () => {
  const p = await project({
    files: { ".env": "PAY_SECRET=pay-9f8e7d6c\n", log: "sent pay-9f8e7d6c" },
    agents: { alice: script("cat .env") },
  });
  expect((await p.rounds("task", "add", "Use pay-9f8e7d6c", "--assignee", "alice")).all).toContain(
    "A secret in it was replaced",
  );
  await p.ok("send", "--subject", "Log", "--attach", "log");
  expect((await p.rounds("send", "--subject", "Env", "--attach", ".env")).stderr).toContain("file of secrets");
  p.write("system-agents/chatrooms/general/mine.md", "---\nfrom: user\nsubject: pay-9f8e7d6c is it\n---\n");
  expect(await p.ok("bot")).toContain("a secret in it was masked");
  await p.rounds("run", "--rounds", "1");
  expect(p.events("turn-ended")).not.toEqual([]);
  expect((await p.exec("grep", ["-rl", "--exclude-dir=replaced", "pay-9f8e7d6c", "system-agents"])).stdout).toBe("");
});
