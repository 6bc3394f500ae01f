// `askback install`, `uninstall`, `doctor` and the rest of setting up, in a home folder of their own.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname, join } from "node:path";
import { type TestContext, test } from "node:test";
import { connect } from "./support/client.ts";
import { BINARY, command, type Env, type Machine, machine, ROOT } from "./support/machine.ts";
import { githubToken } from "./support/samples.ts";

const FILES = {
  "claude-code": ".claude.json",
  "claude-desktop": ".config/Claude/claude_desktop_config.json",
  codex: ".codex/config.toml",
  cursor: ".cursor/mcp.json",
  windsurf: ".codeium/windsurf/mcp_config.json",
  vscode: ".config/Code/User/mcp.json",
  "gemini-cli": ".gemini/settings.json",
  cline: ".config/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json",
  zed: ".config/zed/settings.json",
  opencode: ".config/opencode/opencode.json",
  zcode: ".zcode/cli/config.json",
};

const run = (t: TestContext, on: Machine, ...args: string[]) => command(t, on, args, "").done;
const read = (path: string) => fs.readFileSync(path, "utf8");

function write(on: Machine, file: string, content: string | Buffer): string {
  const path = join(on.home, file);
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, content);
  return path;
}

/** A machine with a model that answers with `status`. */
async function withModel(t: TestContext, status: number, env: Env = {}): Promise<Machine> {
  const body = JSON.stringify({ choices: [{ message: { content: "{}" }, finish_reason: "stop" }] });
  const model = createServer((_, response) => response.writeHead(status).end(body));
  await once(model.listen(0, "127.0.0.1"), "listening");
  t.after(() => void model.close());
  const base = `http://127.0.0.1:${(model.address() as AddressInfo).port}/v1`;
  return machine(t, { LLM_API_BASE: base, SSH_CONNECTION: "remote", ...env });
}

test("every client is set up once, passes the doctor, and is removed again", async (t) => {
  const on = await withModel(t, 200);
  for (const [client, file] of Object.entries(FILES)) {
    const path = join(on.home, file);
    const printed = await run(t, on, "install", client, "--print");
    assert.ok(!fs.existsSync(path));
    assert.ok((await run(t, on, "install", client)).stdout.includes(path));
    assert.equal(read(path).trim(), printed.stdout.trim());
    assert.ok(read(path).includes(fs.realpathSync(BINARY)));

    const { ino } = fs.statSync(path);
    assert.match((await run(t, on, "install", client)).stdout, /already/);
    assert.equal(fs.statSync(path).ino, ino);
  }
  const doctor = await run(t, on, "doctor");
  assert.equal(doctor.code, 0, doctor.stdout);
  for (const [client, file] of Object.entries(FILES)) {
    assert.ok(doctor.stdout.includes(file));
    assert.match((await run(t, on, "uninstall", client)).stdout, /^Removed/);
    assert.equal(fs.existsSync(join(on.home, file)), false, file);
    assert.match((await run(t, on, "uninstall", client)).stdout, /not set up/);
  }
});

test("what install writes starts a server whose calls can outlive the client's patience", async (t) => {
  const on = machine(t);
  const settings = write(on, "my settings.env", "ASKBACK_TOOLS=feedback\n");
  await run(t, on, "install", "Claude Desktop", "--env-file", "my settings.env");
  const { args, env } = JSON.parse(read(join(on.home, FILES["claude-desktop"]))).mcpServers.askback;
  assert.deepEqual(args, ["--env-file", settings]);
  const { tools } = await connect(t, { args, env });
  assert.deepEqual(tools.map((tool) => tool.name).sort(), [
    "await_feedback",
    "interactive_feedback",
  ]);
});

test("install lists the clients that it finds", async (t) => {
  const on = machine(t);
  assert.match((await run(t, on, "install")).stdout, /^No client was found.*claude-code/);
  write(on, ".claude.json", "{}");
  write(on, ".codex/auth.json", "{}");
  await run(t, on, "install", "codex");
  const { stdout, code } = await run(t, on, "install");
  assert.match(stdout, /:\n +Claude Code +askback install claude-code\n +Codex +has askback\n$/);
  assert.equal(code, 0);
});

test("a released Claude Code entry is flagged, mended, and taken back", async (t) => {
  const on = await withModel(t, 200);
  const env = { FEEDBACK_CALL_LIMIT: "99970" };
  const askback = { type: "stdio", command: BINARY, args: [], timeout: 100_000_000, env };
  const config = write(on, ".claude.json", JSON.stringify({ mcpServers: { askback } }));
  const mine = '{\n  "permissions": {\n    "allow": ["Bash(ls)"]\n  }\n}\n';
  const settings = write(on, ".claude/settings.json", mine);
  assert.match((await run(t, on, "doctor")).stdout, /PROBLEM.*99970 s is too long.*permission/);

  const { stdout } = await run(t, on, "install", "claude-code");
  assert.match(stdout, /FEEDBACK_CALL_LIMIT = "110"\n\n.*settings.json\n.*interactive_feedback/);
  assert.deepEqual(JSON.parse(read(settings)).permissions.allow, [
    "Bash(ls)",
    "mcp__askback__interactive_feedback",
    "mcp__askback__await_feedback",
  ]);
  assert.equal((await run(t, on, "doctor")).code, 0);
  await run(t, on, "uninstall", "claude-code");
  assert.equal(read(settings), mine);

  write(on, ".claude/settings.json", '{"env": {"CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS": "0"}}');
  await run(t, on, "install", "claude-code");
  assert.deepEqual(JSON.parse(read(config)).mcpServers.askback.env, env);
  assert.equal((await run(t, on, "doctor")).code, 0);
});

test("a project's config gets its permission in that project, under the entry's name", async (t) => {
  const on = machine(t);
  const config = write(on, "shop/.mcp.json", '{"mcpServers": {"ask me": {"command": "askback"}}}');
  await run(t, on, "install", "claude-code", "--config", "shop/.mcp.json");
  const local = join(on.home, "shop/.claude/settings.local.json");
  assert.match(read(local), /"mcp__ask_me__interactive_feedback"/);
  assert.equal(fs.existsSync(join(on.home, ".claude/settings.json")), false);
  await run(t, on, "uninstall", "claude-code", "--config", config);
  assert.equal(fs.existsSync(local), false);
});

test("links, permissions and comments are kept", async (t) => {
  const on = machine(t);
  const before = '// mine\n{\n  "context_servers": {\n    "b": {}, // keep\n  },\n}\n';
  const target = write(on, "dotfiles/zed.json", before);
  fs.chmodSync(target, 0o640);
  const link = join(on.home, FILES.zed);
  fs.mkdirSync(dirname(link), { recursive: true });
  fs.symlinkSync("../../dotfiles/zed.json", link);

  await run(t, on, "install", "zed");
  assert.match(read(target), /askback/);
  assert.ok(fs.lstatSync(link).isSymbolicLink());
  assert.equal(fs.statSync(target).mode & 0o777, 0o640);
  assert.deepEqual(fs.readdirSync(dirname(target)), ["zed.json"]);
  await run(t, on, "uninstall", "zed");
  assert.equal(read(target), before);

  fs.rmSync(target);
  await run(t, on, "install", "zed");
  assert.ok(fs.lstatSync(link).isSymbolicLink());
  assert.equal(fs.statSync(target).mode & 0o777, 0o600);
});

test("a file that can't be edited safely is left as it is", async (t) => {
  const on = machine(t);
  for (const [content, mode, cause] of [
    [Buffer.from('{\n"key": "hunter2",,\n}'), 0o644, /not valid JSON.*line 2/],
    [Buffer.from("\ufeff{}", "utf16le"), 0o644, /not UTF-8/],
    [Buffer.from("{}"), 0o444, /read-only/],
  ] as const) {
    const path = write(on, FILES.cursor, content);
    fs.chmodSync(path, mode);
    const { code, stderr } = await run(t, on, "install", "cursor");
    assert.equal(code, 2);
    assert.match(stderr, cause);
    assert.ok(stderr.includes(path) && !stderr.includes("hunter2"));
    assert.deepEqual(fs.readFileSync(path), content);
    assert.deepEqual(fs.readdirSync(dirname(path)), ["mcp.json"]);
  }
  assert.match((await run(t, on, "install", "emacs")).stderr, /unknown client.*claude-code/);
});

test("the doctor counts a bad endpoint once", async (t) => {
  const { stdout } = await run(t, machine(t, { LLM_API_BASE: "localhost" }), "doctor");
  assert.match(stdout, /PROBLEM.*LLM_API_BASE/);
  assert.match(stdout, /\n1 problem\.\n$/);
});

test("the doctor names each problem with its fix, and shows no key", async (t) => {
  const on = await withModel(t, 401, { LLM_API_KEY: "my-model-key", FEEDBACK_THEME: "pink" });
  delete on.env.FEEDBACK_BROWSER;
  const feedback = { command: "askback", timeout: 600 };
  write(on, FILES["gemini-cli"], JSON.stringify({ mcpServers: { feedback } }));
  const project = write(on, ".vscode/mcp.json", '{"servers": {"askback": {"command": "/gone"}}}');

  const { code, stdout, stderr } = await run(t, on, "doctor");
  assert.equal(code, 1);
  assert.doesNotMatch(stdout + stderr, /my-model-key/);
  assert.match(stdout, /FEEDBACK_TIMEOUT +300\n/);
  assert.match(stdout, /ok +A test message was rendered/);
  const problems = stdout.split("\n").filter((line) => line.includes("PROBLEM"));
  const fixes = [
    /FEEDBACK_THEME/,
    /ssh -L/,
    /has gone.*--config/,
    /`askback install gemini-cli`/,
    /LLM_API_KEY/,
  ];
  assert.equal(problems.length, fixes.length, stdout);
  for (const [index, fix] of fixes.entries()) assert.match(problems[index], fix);

  await run(t, on, "install", "gemini-cli");
  await run(t, on, "install", "vscode", "--config", project);
  assert.match((await run(t, on, "doctor")).stdout, /\n3 problems/);
});

test("help names every setting, and completions every client", async (t) => {
  const on = await withModel(t, 200);
  const help = (await run(t, on, "--help")).stdout;
  const settings = (await run(t, on, "doctor")).stdout.match(/(?<=^ {2})[A-Z]+_[A-Z_]+/gm) ?? [];
  assert.ok(settings.length > 15);
  for (const name of settings) assert.ok(help.includes(`  ${name} `), name);
  for (const shell of ["bash", "zsh"]) {
    const { stdout } = await run(t, on, "completions", shell);
    assert.ok(stdout.includes(Object.keys(FILES).join(" ")), shell);
  }
});

test("scripts/run adds nothing to the output, and keeps the caller's folder and input", (t) => {
  const on = machine(t);
  write(on, "my note.md", "from a file\n");
  const script = (input: string, ...args: string[]) =>
    execFileSync(join(ROOT, "scripts/run"), args, { cwd: on.home, input, encoding: "utf8" });
  assert.equal(script("from stdin", "redact"), "from stdin");
  assert.equal(script("", "redact", "my note.md"), "from a file\n");
});

const HOOK_FILES = {
  "claude-code": ".claude/settings.json",
  codex: ".codex/hooks.json",
  "gemini-cli": ".gemini/settings.json",
};

test("hooks are added once, pass the doctor, and leave no trace", async (t) => {
  const on = await withModel(t, 200);
  for (const [client, file] of Object.entries(HOOK_FILES)) {
    const path = join(on.home, file);
    assert.match((await run(t, on, "install", client)).stdout, /With --hooks/);
    assert.match((await run(t, on, "doctor")).stdout, new RegExp(`note .*${client} --hooks`));
    const printed = await run(t, on, "install", client, "--hooks", "--print");
    assert.ok((await run(t, on, "install", client, "--hooks")).stdout.includes(path));
    assert.ok((printed.stdout + printed.stderr).includes(read(path).trim()));
    assert.match((await run(t, on, "install", client, "--hooks")).stdout, /already/);
    const doctor = await run(t, on, "doctor");
    assert.equal(doctor.code, 0, doctor.stdout);
    assert.ok(doctor.stdout.includes(`hooks in ${path} run askback`));
    await run(t, on, "uninstall", client);
    assert.ok(!fs.existsSync(path), file);
  }
  const none = await run(t, on, "install", "zed", "--hooks");
  assert.deepEqual([none.code, fs.existsSync(join(on.home, FILES.zed))], [2, false]);
});

test("the person's own hooks survive, however their file was saved", async (t) => {
  const own = [{ hooks: [{ type: "command", command: "tee log | askback hook codex" }] }];
  const hooks = { Stop: own, UserPromptSubmit: own, BeforeAgent: own, PostToolUse: [] };
  const pretty = `${JSON.stringify({ hooks, other: 1 }, null, 2)}\n`;
  const commented = pretty.replace('"Stop": [', '// mine\n    "Stop": [ /* first */');
  for (const [client, file] of Object.entries(HOOK_FILES)) {
    for (const text of [
      pretty,
      `\ufeff${commented.replaceAll("\n", "\r\n")}`,
      JSON.stringify({ hooks }, null, "\t"),
      pretty.replace(/\[\n.*?\n {4}\]/gs, JSON.stringify(own)),
    ]) {
      const on = machine(t);
      const path = write(on, file, text);
      assert.equal((await run(t, on, "install", client, "--hooks")).code, 0);
      assert.equal(read(path).split("tee log").length, 4);
      assert.ok(read(path).includes(fs.realpathSync(BINARY)));
      assert.equal(/[^\r]\n/.test(read(path)), !text.includes("\r"));
      await run(t, on, "uninstall", client);
      assert.equal(read(path), text);
    }
    const on = machine(t);
    const path = write(on, file, '{"hooks": ["mine"]}');
    const refused = await run(t, on, "install", client, "--hooks");
    assert.deepEqual([refused.code, read(path)], [2, '{"hooks": ["mine"]}']);
    assert.match(refused.stderr, /`hooks` should be a map/);
  }
});

test("a hook that has gone stale is reported, and mended in its place", async (t) => {
  const on = await withModel(t, 200);
  const mine = { type: "command", command: "say done" };
  const stale = { type: "command", command: "'/old place/askback' hook codex", timeout: 77 };
  const path = write(
    on,
    HOOK_FILES.codex,
    JSON.stringify({ hooks: { Stop: [{ hooks: [mine, stale] }] } }),
  );
  assert.match((await run(t, on, "doctor")).stdout, /PROBLEM .*old place\/askback, which has gone/);

  const settings = write(on, "Ann's $HOME.env", "FEEDBACK_LANGUAGE=zh\n");
  await run(t, on, "install", "codex", "--env-file", settings);
  const { hooks } = JSON.parse(read(path));
  const [kept, mended] = hooks.Stop[0].hooks;
  assert.deepEqual([Object.keys(hooks), kept, mended.timeout], [["Stop"], mine, 77]);
  const input = JSON.stringify({ hook_event_name: "UserPromptSubmit", prompt: githubToken() });
  assert.match(`${execFileSync("sh", ["-c", mended.command], { input, env: on.env })}`, /拦下/);

  fs.appendFileSync(join(on.home, FILES.codex), "\n[features]\nhooks = false\n");
  assert.match((await run(t, on, "doctor")).stdout, /PROBLEM .*switched off by `features.hooks`/);
  await run(t, on, "uninstall", "codex");
  assert.deepEqual(JSON.parse(read(path)), { hooks: { Stop: [{ hooks: [mine] }] } });
});
