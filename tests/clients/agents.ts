// The real agents, each with a private home, an empty environment and no telemetry or updates.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { command, type Env, type Machine, machine, type Scope } from "../support/machine.ts";
import { scriptedModel } from "./model.ts";

export interface Agent {
  /** As `askback install` knows it. */
  id: string;
  /** What the person's own config holds before askback is installed. */
  files(url: string): Record<string, string | object>;
  env(url: string): Env;
  /** Runs one prompt with no person at the terminal. */
  command: string[];
}

const installed = (path: string) => join(import.meta.dirname, "node_modules", path);
// Their install scripts, which only link these, are not run.
const PLATFORM = `${process.platform}-${process.arch}`;
export const CLAUDE = installed(`@anthropic-ai/claude-code-${PLATFORM}/claude`);

const codex = (model: string): Agent => ({
  id: "codex",
  files: (url) => ({
    ".codex/config.toml": [
      `model = "${model}"`,
      'model_provider = "scripted"',
      "check_for_update_on_startup = false",
      "analytics.enabled = false",
      "feedback.enabled = false",
      "features = { plugins = false, apps = false }",
      "[model_providers.scripted]",
      'name = "scripted"',
      `base_url = "${url}/v1"`,
      'wire_api = "responses"\n',
    ].join("\n"),
  }),
  env: () => ({}),
  command: [installed(".bin/codex"), "exec", "--skip-git-repo-check", "go"],
});

export const AGENTS = {
  "Claude Code": {
    id: "claude-code",
    files: () => ({ ".claude.json": { hasCompletedOnboarding: true } }),
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_AUTH_TOKEN: "none",
      // As with Anthropic's own endpoint, where tools are hidden until the model searches.
      ENABLE_TOOL_SEARCH: "true",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_TELEMETRY: "1",
    }),
    command: [CLAUDE, "--model", "sonnet", "-p", "go"],
  },
  Codex: codex("gpt-5.5"),
  "Codex in code mode": codex("gpt-6.3-astra"),
  "Gemini CLI": {
    id: "gemini-cli",
    files: () => ({
      ".gemini/settings.json": {
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        security: { auth: { selectedType: "gemini-api-key" } },
        telemetry: { enabled: false },
      },
    }),
    env: (url) => ({
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: "none",
      GEMINI_CLI_TRUST_WORKSPACE: "true",
    }),
    command: [installed(".bin/gemini"), "--model", "gemini-3-pro-preview", "--prompt", "go"],
  },
  opencode: {
    id: "opencode",
    files: (url) => ({
      ".config/opencode/opencode.json": {
        autoupdate: false,
        share: "disabled",
        model: "scripted/model",
        provider: {
          scripted: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${url}/v1` },
            models: { model: { modalities: { input: ["text", "image"], output: ["text"] } } },
          },
        },
      },
    }),
    env: () => ({
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      npm_config_offline: "true",
    }),
    command: [installed(`opencode-${PLATFORM}/bin/opencode`), "run", "--pure", "--title=t", "go"],
  },
} satisfies Record<string, Agent>;

export function write(on: Machine, file: string, content: string | object): string {
  const path = join(on.home, file);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content, null, 2));
  return path;
}

/** Gives an agent a home and a model, and sets askback up in it with `askback install` alone. */
export async function prepare(t: Scope, agent: Agent, settings: Env = {}, ...flags: string[]) {
  const on = machine(t);
  const output = { text: "" };
  const model = await scriptedModel(t, () => output.text);
  for (const [file, content] of Object.entries(agent.files(model.url))) write(on, file, content);

  const lines = Object.entries({ FEEDBACK_BROWSER: on.env.FEEDBACK_BROWSER, ...settings });
  const file = write(on, "askback.env", lines.map((line) => line.join("=")).join("\n"));
  const install = await command(t, on, ["install", agent.id, "--env-file", file, ...flags], "")
    .done;
  assert.equal(install.code, 0, install.stderr);

  const project = dirname(write(on, "shop/README.md", ""));
  const env = { HOME: on.home, PATH: on.env.PATH, ...agent.env(model.url) };
  /** Starts the agent, and waits for its first request. */
  function start([program, ...args] = agent.command) {
    const child = spawn(program, args, {
      env,
      cwd: project,
      stdio: ["ignore", "pipe", "pipe"],
      detached: true,
    });
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        output.text += chunk;
      });
    }
    const exited = once(child, "exit");
    t.after(async () => {
      if (child.exitCode === null) process.kill(-(child.pid as number), "SIGKILL");
      await exited;
    });
    return model.next();
  }
  return { on, env, project, model, start, output };
}
