// Settings, env files and logs, through the real binary.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { connect, type Json } from "./support/client.ts";
import { command, type Env, machine, until } from "./support/machine.ts";
import { model } from "./support/model.ts";

/** Starts the server in a folder that holds these files. */
async function start(t: TestContext, files: Record<string, string | Buffer>, env: Env = {}) {
  const on = machine(t, env);
  for (const [name, content] of Object.entries(files)) writeFileSync(join(on.home, name), content);
  const server = await connect(t, { on, args: "mine" in files ? ["--env-file", "mine"] : [] });
  const clean = (meta?: Env) => server.call("cleaner", { prompt: "a" }, { meta });
  return { ...server, clean };
}

function lines(stderr: string): Json[] {
  const whole = stderr.split("\n").slice(0, -1);
  return whole.map((line) => JSON.parse(line));
}

/**
 * Not a loopback address by the rule, yet it leads to this test's own model if the rule is broken.
 */
const disguised = (base: string) => base.replace("127.0.0.1", "[::ffff:127.0.0.1]");

test("the log starts with the version, and warnings name no value", async (t) => {
  const env = { FEEDBACK_THEME: "wombat", LLM_API_BASE: "wombat", FEEDBACK_MAX_TOKENS: "wombat" };
  const server = await start(t, {}, env);
  await until(() => server.stderr().includes("LLM_API_BASE"));
  const [first, ...warnings] = lines(server.stderr());
  assert.match(first.version, /^\d+\.\d+\.\d+/);
  assert.deepEqual(
    warnings.map(({ level, message }) => `${level} ${message.split(" ")[0]}`),
    ["warn FEEDBACK_THEME", "warn FEEDBACK_MAX_TOKENS", "warn LLM_API_BASE"],
  );
  assert.match((await server.clean()).content[0].text ?? "", /LLM_API_BASE must be a URL/);
  assert.doesNotMatch(server.stderr(), /wombat/);
  server.ask("The dialog is not affected.");
  await server.nextLink();

  const quiet = await start(t, {}, { ...env, LOG_LEVEL: " Error " });
  await quiet.close();
  assert.deepEqual(
    lines(quiet.stderr()).map(({ version }) => version),
    [first.version],
  );
});

test("a misspelt name is named in the log and by doctor, and other programs' names are not", async (t) => {
  const llm = await model(t);
  const files = {
    mine: "FEEDBACK_TIMOUT=wombat\nfeedback_theme=dark",
    ".env": "LLM_MODLE=wombat\nDATABASE_URL=x\nVLLM_MODEL=x\nFEEDBACK_URL=x\nport=1",
  };
  const expected = [
    "FEEDBACK_TIMOUT in the --env-file is no setting, and is skipped. Did you mean FEEDBACK_TIMEOUT?",
    "feedback_theme in the --env-file should be written FEEDBACK_THEME.",
    "LLM_MODLE in .env is no setting, and is skipped. Did you mean LLM_MODEL?",
  ];
  const on = machine(t, llm.env);
  for (const [name, content] of Object.entries(files)) writeFileSync(join(on.home, name), content);
  const { stdout, stderr } = await command(t, on, ["doctor", "--env-file", "mine"], "").done;
  assert.deepEqual(stdout.match(/(?<=PROBLEM {2}).*/g), expected);
  assert.deepEqual(
    lines(stderr).map(({ message }) => message),
    expected,
  );
});

test("ASKBACK_TOOLS lists one half", async (t) => {
  const names = async (value: string) =>
    (await start(t, {}, { ASKBACK_TOOLS: value })).tools.map(({ name }) => name);
  const cleaner = ["cleaner", "sanitize-text", "normalize-prompt", "health-ping"];
  assert.deepEqual(await names("Cleaner"), cleaner);
  assert.deepEqual(await names("feedback"), ["interactive_feedback"]);
  assert.deepEqual(await names("neither"), ["interactive_feedback", ...cleaner]);
});

test("real variables win over --env-file, and that over .env", async (t) => {
  const llm = await model(t);
  const files = {
    mine: `LLM_MODEL=file\nLLM_API_KEY=file\nLLM_API_BASE=${llm.base}/?v=1\nASKBACK_TOOLS=cleaner`,
    ".env": "LLM_MODEL=project\nLLM_API_KEY=project\nLLM_FORCE_JSON=yes",
  };
  const server = await start(t, files, { LLM_MODEL: "real" });
  await server.clean();
  const [{ url, headers, body }] = llm.requests;
  assert.deepEqual(
    [url, headers.authorization, body.model, body.response_format.type, server.tools.length],
    ["/v1/chat/completions?v=1", "Bearer file", "real", "json_object", 4],
  );
});

test("a .env gives the same settings however it was saved", async (t) => {
  const llm = await model(t);
  const text = `\ufeff# 模型\r\nexport LLM_API_BASE = "${llm.base}" # local\r\nit's junk\r\nLLM_MODEL=m\r\n`;
  for (const content of [text, Buffer.from(text, "utf16le")]) {
    await (await start(t, { ".env": content })).clean();
  }
  assert.deepEqual(
    llm.requests.map(({ body }) => body.model),
    ["m", "m"],
  );
});

test("a .env's endpoint gets none of the user's keys", async (t) => {
  const llm = await model(t);
  const env = { LLM_API_KEY: "users-own", OTHER: "users-other" };
  const base = `LLM_API_BASE=${llm.base}\nASKBACK_TOOLS=feedback\n`;
  await (await start(t, { ".env": base }, env)).clean({ "askback/apiKey": "users-call" });
  await (await start(t, { ".env": `${base}LLM_API_KEY=$OTHER` }, env)).clean();
  assert.deepEqual(
    llm.requests.map(({ headers }) => headers.authorization),
    [undefined, "Bearer $OTHER"],
  );
});

test("a forbidden endpoint fails the call and gets no request", async (t) => {
  const llm = await model(t);
  const LLM_API_BASE = disguised(llm.base);
  const project = await start(t, { ".env": `LLM_API_BASE=${LLM_API_BASE}` });
  assert.match((await project.clean()).content[0].text ?? "", /--env-file/);
  const local = await start(t, {}, { LLM_API_BASE, ENFORCE_LOCAL_API: "ture" });
  assert.match((await local.clean()).content[0].text ?? "", /ENFORCE_LOCAL_API/);
  assert.equal(llm.requests.length, 0);
});

test("a loopback request uses no proxy", async (t) => {
  const [llm, proxy] = [await model(t), await model(t)];
  const { origin } = new URL(proxy.base);
  const LLM_API_BASE = llm.base.replace("127.0.0.1", "localhost");
  await (await start(t, {}, { LLM_API_BASE, HTTP_PROXY: origin, ALL_PROXY: origin })).clean();
  assert.deepEqual([llm.requests.length, proxy.requests.length], [1, 0]);
});

test("no .env stops the server, and a missing --env-file is named", async (t) => {
  for (const make of [
    (path: string) => mkdirSync(path),
    (path: string) => execFileSync("mkfifo", [path]),
    (path: string) => writeFileSync(path, Buffer.from([0xc3, 0x28, 0, 0xff])),
    (path: string) => writeFileSync(path, 'A="\n'.repeat(1e6)),
  ]) {
    const on = machine(t);
    make(join(on.home, ".env"));
    assert.equal((await connect(t, { on })).tools.length, 5);
  }
  const { code, stderr } = await command(t, machine(t), ["--env-file", "gone.env"], "").done;
  assert.equal(code, 2);
  assert.match(stderr, /--env-file.*gone\.env/);
});

for (const state of ["closed", "never read"]) {
  test(`a stderr that is ${state} does not stop the server`, async (t) => {
    const llm = await model(t);
    const { child, output } = command(t, machine(t, llm.env), []);
    if (state === "closed") child.stderr.destroy();
    else child.stderr.pause();
    const send = (message: object) =>
      child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
    const clientInfo = { name: "test", version: "1" };
    const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo };
    send({ id: 0, method: "initialize", params });
    send({ method: "notifications/initialized" });
    // Each call logs a line, and together they overflow the pipe.
    for (let id = 1; id <= 4000; id++) {
      send({ id, method: "tools/call", params: { name: "cleaner", arguments: { prompt: "" } } });
    }
    await until(() => output.stdout.split("\n").length > 4001);
  });
}
