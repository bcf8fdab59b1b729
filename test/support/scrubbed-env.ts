// The whole environment for a process that may start an agent CLI. Nothing of the caller's is inherited.
//
//   const env = scrubbedEnv(home, { model });                        // the pinned Claude Code, talking to `model`
//   const env = scrubbedEnv(home, { model, clis: ["claude", "codex"] });   // the others need `npm run test:full`
//   const env = scrubbedEnv(home, { clis: [] });                     // no agent CLI
//   const env = scrubbedEnv(home, { model, loggedIn: false });       // no key
//   execa(node, [rounds, "run"], { env, extendEnv: false });
//
// `home` is a scratch folder, outside the project; it is created if need be. Git has an identity and no other settings.
import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const DUMMY_KEY = "dummy-key-for-the-scripted-model";

const tests = join(import.meta.dirname, "..");

export function scrubbedEnv(home, { model, clis = ["claude"], loggedIn = true } = {}): Record<string, string> {
  // Node's own folder stays off the PATH: globally installed CLIs live there too.
  const bin = join(home, "bin");
  rmSync(bin, { recursive: true, force: true });
  for (const folder of [bin, join(home, "tmp")]) mkdirSync(folder, { recursive: true });
  for (const name of ["node", "npm", "npx"]) symlinkSync(join(dirname(process.execPath), name), join(bin, name));
  const env = {
    HOME: home,
    TMPDIR: join(home, "tmp"),
    PATH: `${bin}:/usr/bin:/bin`,
    SHELL: "/bin/bash",
    LANG: "C.UTF-8",
    XDG_CONFIG_HOME: join(home, ".config"),
    GIT_CONFIG_GLOBAL: "/dev/null",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_AUTHOR_NAME: "Test",
    GIT_AUTHOR_EMAIL: "test@example.com",
    GIT_COMMITTER_NAME: "Test",
    GIT_COMMITTER_EMAIL: "test@example.com",
    DO_NOT_TRACK: "1",
    // A test that wants the sandbox says `sandbox: true` in its config, or sets this to "on".
    ROUNDS_SANDBOX: "off",
    npm_config_update_notifier: "false",
  };
  for (const name of clis) {
    const pinned = join(tests, name === "claude" ? "claude" : "providers-clis", "node_modules", ".bin", name);
    if (!existsSync(pinned)) throw new Error(`${pinned} is missing. Run \`npm ci\` in its package's folder.`);
    symlinkSync(pinned, join(bin, name));
    // With no model, requests go to a port that no server can have, never to the real service.
    Object.assign(env, SET_UP[name](home, model?.url ?? "http://127.0.0.1:0", loggedIn));
  }
  return env;
}

function writeBelow(home, path, text) {
  mkdirSync(dirname(join(home, path)), { recursive: true });
  writeFileSync(join(home, path), text);
}

const SET_UP = {
  claude: (_home, url, loggedIn) => ({
    ANTHROPIC_BASE_URL: url,
    ...(loggedIn && { ANTHROPIC_API_KEY: DUMMY_KEY }),
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_TELEMETRY: "1",
    DISABLE_AUTOUPDATER: "1",
  }),
  codex(home, url, loggedIn) {
    const config = [
      'model_provider = "scripted"',
      "check_for_update_on_startup = false",
      "analytics.enabled = false",
      "feedback.enabled = false",
      "features.plugins = false",
      "features.apps = false",
      `model_providers.scripted = { name = "scripted", base_url = "${url}/v1", env_key = "OPENAI_API_KEY", wire_api = "responses" }`,
    ];
    writeBelow(home, ".codex/config.toml", `${config.join("\n")}\n`);
    return loggedIn ? { OPENAI_API_KEY: DUMMY_KEY } : {};
  },
  gemini(home, url, loggedIn) {
    const settings = {
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      model: { name: "gemini-2.5-flash" },
    };
    writeBelow(home, ".gemini/settings.json", JSON.stringify(settings));
    return { GOOGLE_GEMINI_BASE_URL: url, ...(loggedIn && { GEMINI_API_KEY: DUMMY_KEY }) };
  },
  opencode(home, url) {
    const variants = { low: { reasoningEffort: "low" } };
    const scripted = {
      npm: "@ai-sdk/openai-compatible",
      options: { baseURL: `${url}/v1`, apiKey: DUMMY_KEY },
      models: {
        small: { cost: { input: 1, output: 10 }, limit: { context: 200_000, output: 8000 } },
        large: { reasoning: true, variants },
      },
    };
    const config = {
      model: "scripted/small",
      provider: { scripted },
      enabled_providers: ["scripted"],
      share: "disabled",
      // A title would cost a request of its own.
      agent: { title: { disable: true } },
    };
    writeBelow(home, ".config/opencode/opencode.json", JSON.stringify(config));
    const off = ["MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"];
    // At its start it asks npm for its plugin library, and goes on without it.
    return { ...Object.fromEntries(off.map((name) => [`OPENCODE_DISABLE_${name}`, "1"])), npm_config_registry: url };
  },
  copilot: (_home, url, loggedIn) => ({
    // It unpacks 235 MB into its cache, which once is enough for.
    XDG_CACHE_HOME: join(tests, "providers-clis", "node_modules", ".cache"),
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
    ...(loggedIn && {
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: DUMMY_KEY,
      COPILOT_MODEL: "scripted",
    }),
  }),
};
