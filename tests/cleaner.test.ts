// The cleaner's tools and commands, against a scripted model.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { type TestContext, test } from "node:test";
import { CLIENTS, connect, type Options, type Result } from "./support/client.ts";
import { command, machine, until } from "./support/machine.ts";
import { echo, edits, hangs, model, retouches, type Step, says, status } from "./support/model.ts";

const seeded = (seed: string) => createHash("sha512").update(seed).digest("hex").slice(0, 36);
const TOKEN = `ghp_${seeded("token")}`;
const KEY = "plain/words only";

async function start(t: TestContext, steps: Step[], options: Options = {}) {
  const llm = await model(t, ...steps);
  const env = { ...llm.env, LOG_LEVEL: "debug", ...options.env };
  const server = await connect(t, { ...options, env });
  const clean = (prompt = "fix teh bug", rest = {}) => server.call("cleaner", { prompt, ...rest });
  return { llm, server, clean };
}

function failed(result: Result, cause: RegExp) {
  assert.equal(result.isError, true, result.content[0].text);
  assert.match(result.content[0].text ?? "", cause);
  assert.equal(result.structuredContent, undefined);
}

for (const client of CLIENTS) {
  test(`each name gives the object, and a failure is a result (${client})`, async (t) => {
    const { llm, server } = await start(t, [retouches("Fix it.", { notes: ["n"] })], { client });
    assert.deepEqual((await server.call("health-ping", {})).content, [
      { type: "text", text: '{"ok":true}' },
    ]);
    assert.equal(llm.requests.length, 0);
    const expected = { retouched: "Fix it.", notes: ["n"], rewritten: true };
    for (const name of ["cleaner", "sanitize-text", "normalize-prompt"]) {
      const result = await server.call(name, { prompt: "fix it" });
      assert.deepEqual(result.structuredContent, expected);
      assert.deepEqual(result.content, [{ type: "text", text: JSON.stringify(expected) }]);
    }
    await server.call("cleaner", { prompt: "a" }, { meta: { "askback/apiKey": "of-call" } });
    assert.equal(llm.requests[3].headers.authorization, "Bearer of-call");
    llm.script(status(404));
    failed(await server.call("cleaner", { prompt: "a" }), /404.*LLM_API_BASE/);
  });
}

test("the request is what OpenAI-compatible servers expect", async (t) => {
  const { llm, clean } = await start(t, [echo], { env: { LLM_API_KEY: KEY, LLM_MODEL: "m" } });
  await clean("first", { apiKey: "ignored" });
  await clean("second", { mode: "code", temperature: 0.7 });
  const [general, code] = llm.requests;
  assert.equal(general.url, "/v1/chat/completions");
  assert.equal(general.headers.authorization, `Bearer ${KEY}`);
  assert.notEqual(general.headers["x-request-id"], code.headers["x-request-id"]);
  const { messages, response_format, ...rest } = general.body;
  const { strict, schema } = response_format.json_schema;
  assert.deepEqual([response_format.type, strict], ["json_schema", true]);
  assert.deepEqual(schema.required, Object.keys(schema.properties));
  assert.deepEqual(rest, { model: "m", stream: false, temperature: 0 });
  assert.deepEqual([messages[0].role, messages[1].role], ["system", "user"]);
  assert.deepEqual([general.prompt, code.body.temperature], ["first", 0.7]);
  assert.notEqual(messages[0].content, code.body.messages[0].content);
});

test("no secret reaches the model, the result or the log", async (t) => {
  const leaked = `npm_${seeded("reply")}`;
  const reply: Step = (response, request) => {
    const object = { retouched: request.prompt, risks: [`saw\n${leaked}`], redactions: ["a"] };
    says(JSON.stringify(object).replace("npm_", "\\u006epm_"))(response, request);
  };
  const { llm, server, clean } = await start(t, [reply], { env: { LLM_API_KEY: KEY } });
  const result = await clean(`wombat ${TOKEN}, ${KEY}, 密码是Abc12345，ann@example.com`);
  const masked = "wombat [REDACTED], [REDACTED], 密码是[REDACTED]，[REDACTED]";
  assert.equal(llm.requests[0].prompt, masked);
  assert.deepEqual(result.structuredContent, {
    retouched: masked,
    risks: ["saw\n[REDACTED]"],
    redactions: Array(5).fill("[REDACTED]"),
    redactedKinds: ["github-token", "configured-key", "password", "email", "npm-token"],
    rewritten: true,
  });

  const escaped = JSON.stringify({ error: { message: `wombat: bad ${KEY}` } }).replace("/", "\\/");
  for (const step of [status(401, escaped), status(200, escaped)]) {
    llm.script(step);
    failed(await clean(), /bad \[REDACTED\]/);
  }
  await until(() => server.stderr().includes("reported-error"));
  for (const text of ["wombat", TOKEN, leaked, "words only", "Abc12345", llm.base]) {
    assert.ok(!server.stderr().includes(text), text);
  }
});

test("the object is found in whatever a model wraps it in", async (t) => {
  const { llm, clean } = await start(t, []);
  const retouched = `Keep \`\`\`py\n@decorator\ndef f(): {}\n\`\`\` at ${seeded("sha")}abcd </think>`;
  const object = JSON.stringify({ retouched, notes: null, redactions: ["api_key"], extra: 1 });
  for (const content of [
    `\`\`\`json\n${object}\n\`\`\``,
    `Sure! ${object} Anything else?`,
    `<think>{"retouched":"draft"} {</think>${object}`,
    [object.slice(0, 9), object.slice(9)].map((text) => ({ type: "text", text })),
  ]) {
    llm.script(says(content));
    assert.deepEqual((await clean(retouched)).structuredContent, { retouched, rewritten: true });
  }
  assert.equal(llm.requests.length, 4);
});

test("a reply that is not whole is an error that names the cause", async (t) => {
  const { llm, clean } = await start(t, []);
  const cases: [Step, RegExp][] = [
    [says(null), /no content/],
    [says(null, { message: { content: null, refusal: "I can't" } }), /refused.*I can't/],
    [says('{"retouched":"half"}', { finish_reason: "length" }), /cut off.*length/],
    [status(200, { error: { message: "overloaded" } }), /overloaded/],
    [status(200, "<html>"), /not a chat completion.*LLM_API_BASE/],
    [status(400, { error: "too long" }), /400.*too long/],
    [status(403), /403.*LLM_API_KEY/],
    [status(307, "", { location: `${llm.base}/elsewhere` }), /Redirects are not followed/],
    [retouches("a".repeat(8 << 20)), /8 MiB/],
  ];
  for (const [step, cause] of cases) {
    llm.script(step);
    failed(await clean(), cause);
  }
  assert.equal(llm.requests.length, cases.length);
});

test("a reply that is not the object is asked for again, colder and stricter", async (t) => {
  const { llm, clean } = await start(t, [says("Sure thing."), echo]);
  assert.equal((await clean("a", { temperature: 1 })).structuredContent.retouched, "a");
  const [first, second] = llm.requests.map(({ body }) => body);
  assert.deepEqual([first.temperature, second.temperature], [1, 0]);
  assert.ok(second.messages[0].content.length > first.messages[0].content.length);
  llm.script(says("a-".repeat(1e5)));
  failed(await clean(), /JSON object.*RETOUCH_CONTENT_MAX_RETRIES/);
  assert.equal(llm.requests.length, 4);
});

test("passing failures are retried, as often and as late as the settings say", async (t) => {
  const reset: Step = (response) => response.destroy();
  const later = status(429, "", { "retry-after": "1" });
  const env = { LLM_MAX_RETRIES: "4", LLM_BACKOFF_MS: "20", LLM_BACKOFF_JITTER: "0" };
  const { llm, clean } = await start(t, [reset, status(408), status(503), later, echo], { env });
  assert.equal((await clean()).isError, false);
  for (const [index, least] of [20, 40, 80, 1000].entries()) {
    assert.ok(llm.requests[index + 1].at - llm.requests[index].at >= least);
  }
  llm.script(status(500));
  failed(await clean(), /500/);
  assert.equal(llm.requests.length, 10);
  await llm.stop();
  failed(await clean(), /refused.*LLM_API_BASE/);
});

test("the timeout covers a body that stalls", async (t) => {
  const stalls: Step = (response) => response.writeHead(200).write('{"choices":');
  const env = { LLM_TIMEOUT_MS: "500", LLM_MAX_RETRIES: "0" };
  const { llm, clean } = await start(t, [stalls], { env });
  failed(await clean(), /Timeout.*LLM_TIMEOUT_MS/);
  await until(() => llm.requests[0]?.aborted);
  assert.equal(llm.requests.length, 1);
});

test("a feature that the model refuses is left out, and costs no retry", async (t) => {
  const message = "Unsupported value: 'temperature' does not support 0 with this model.";
  const steps = [
    status(400, { error: { message, param: "temperature" } }),
    status(400, { error: "'response_format.type' must be 'json_schema' or 'text'" }),
    status(400, { error: { message: "System role not supported" } }),
    echo,
  ];
  const env = { LLM_FORCE_JSON: "on", LLM_MAX_RETRIES: "0" };
  const { llm, clean } = await start(t, steps, { env });
  assert.equal((await clean()).isError, false);
  assert.deepEqual(llm.requests[0].body.response_format, { type: "json_object" });
  assert.deepEqual(Object.keys(llm.requests[3].body), ["model", "messages", "stream"]);
  assert.equal(llm.requests[3].body.messages.length, 1);
  llm.script(steps[0]);
  failed(await clean(), /400.*temperature/);
});

test("the schema and the system role go where they are refused", async (t) => {
  const { llm, clean } = await start(t, [], { env: { LLM_MAX_RETRIES: "0" } });
  for (const [code, error, hasSchema, messages] of [
    [400, "This response_format type is unavailable now", false, 2],
    [422, "unknown variant `json_schema`", false, 2],
    [500, "Failed to parse grammar", false, 2],
    [400, "Only user and assistant roles are supported!", true, 1],
    [200, "Only user and assistant roles are supported!", true, 1],
  ] as const) {
    llm.script(status(code, { error }), echo);
    assert.equal((await clean()).structuredContent.rewritten, true);
    const { body } = llm.requests[llm.requests.length - 1];
    assert.deepEqual(["response_format" in body, body.messages.length], [hasSchema, messages]);
    assert.equal(body.model, "openai/gpt-oss-20b");
  }
  const plain = await start(t, [echo], { env: { LLM_FORCE_JSON: "false" } });
  await plain.clean();
  assert.equal(plain.llm.requests[0].body.response_format, undefined);
});

test("long code and logs stay here, and are put back", async (t) => {
  const { llm, clean } = await start(t, [edits((draft) => draft.replaceAll("teh", "the"))]);
  const lines = (line: (n: number) => string) => Array.from({ length: 200 }, (_, n) => line(n));
  const code = ["```py", ...lines((n) => `teh_${n} = load(${n})\t`), "```"].join("\r\n");
  const log = lines((n) => `2025-01-02 03:04:05 WARN teh pool is at ${n}`).join("\n");
  const prompt = (the: string, token: string) =>
    `fix ${the} loader\n${code}\nsee ${the} log\n${log} ${token}\nand keep {{block_0}}`;
  const { retouched, rewritten } = (await clean(prompt("teh", TOKEN))).structuredContent;
  assert.deepEqual([retouched, rewritten], [prompt("the", "[REDACTED]"), true]);
  const [{ prompt: sent, raw }] = llm.requests;
  assert.equal(sent, "fix teh loader\n{{block_1}}\nsee teh log\n{{block_2}}\nand keep {{block_0}}");
  assert.ok(raw.includes("load(0)") && raw.includes("at 199 [REDACTED]"));
  assert.ok(!raw.includes("load(100)") && !raw.includes(TOKEN));
});

test("a damaged edit is asked for again, and then the masked prompt comes back", async (t) => {
  const { llm, clean } = await start(t, []);
  const masked = `how do i make teh upload in src/up.ts wait 30 s? its key is [REDACTED]
see https://example.com/up and \`retry()\`
\`\`\`js\n${"send(part);\n".repeat(20)}\`\`\``;
  const prompt = masked.replace("[REDACTED]", TOKEN);
  const cases: [(draft: string) => string, RegExp][] = [
    [(draft) => draft.replace("{{block_0}}", ""), /code block/],
    [(draft) => draft.replace("https://example.com/up", "the docs"), /URL.*example.com\/up/],
    [(draft) => draft.replace("[REDACTED]", "set"), /placeholder.*REDACTED/],
    [(draft) => draft.replace("30", "300"), /number "30"/],
    [(draft) => draft.replace("src/up.ts", "up.ts"), /path "src\/up.ts"/],
    [(draft) => draft.replace("`retry()`", "retry"), /code "retry\(\)"/],
    [(draft) => draft.slice(0, draft.length / 10), /too short/],
    [() => "Pass a larger timeout option when you construct your client.", /answered/],
    [() => "...", /too short/],
  ];
  for (const [damage, note] of cases) {
    const asked = llm.requests.length;
    llm.script(edits(damage));
    const { retouched, rewritten, notes, redactions } = (await clean(prompt)).structuredContent;
    assert.deepEqual([retouched, rewritten, redactions], [masked, false, ["[REDACTED]"]]);
    assert.match(notes[0], note);
    assert.equal(llm.requests.length, asked + 2);
    assert.match(llm.requests[asked + 1].body.messages[1].content, note);
  }
  llm.script(
    edits(cases[0][0]),
    edits((draft) => draft.replace("teh", "the")),
  );
  assert.equal((await clean(prompt)).structuredContent.retouched, masked.replace("teh", "the"));
});

test("a prompt that Ollama has cut is an error", async (t) => {
  const message = { content: '{"retouched":"a"}' };
  const cut = status(200, { choices: [{ message }], usage: { prompt_tokens: 2050 } });
  const { clean } = await start(t, [cut]);
  failed(await clean("then call `self.items.update(other)` again\n".repeat(450)), /only 2050/);
});

test("calls wait neither for each other nor for a dialog, and a cancel aborts one", async (t) => {
  const { llm, server, clean } = await start(t, [hangs, echo]);
  server.ask("Still there?");
  await server.nextLink();
  const cancel = new AbortController();
  const slow = server.call("cleaner", { prompt: "slow" }, { signal: cancel.signal });
  await until(() => llm.requests.length === 1);
  assert.equal((await clean("quick")).structuredContent.retouched, "quick");
  cancel.abort();
  await assert.rejects(slow);
  await until(() => llm.requests[0].aborted);
});

test("bad arguments name the field and reach no model", async (t) => {
  const { llm, server, clean } = await start(t, [echo]);
  for (const prompt of [undefined, "", 5, "a".repeat(1e6 + 1)]) {
    failed(await server.call("cleaner", { prompt }), /`prompt`.*1,000,000/);
  }
  failed(await clean("a", { mode: "poem" }), /`mode`/);
  for (const temperature of [-1, 2.1, "hot"]) {
    failed(await clean("a", { temperature }), /`temperature`/);
  }
  assert.equal(llm.requests.length, 0);
  for (const longest of ["a".repeat(1e6), "😀".repeat(1e6)]) {
    assert.ok((await clean(longest)).structuredContent.retouched === longest);
  }
});

test("askback clean prints the object, or the cause", async (t) => {
  const llm = await model(t, echo, status(401));
  const on = machine(t, llm.env);
  const { code, stdout } = await command(t, on, ["clean", "--mode", "code"], `use ${TOKEN}`).done;
  assert.deepEqual([code, JSON.parse(stdout).retouched], [0, "use [REDACTED]"]);
  assert.match(llm.requests[0].body.messages[0].content, /Mode: code/);
  const refused = await command(t, on, ["clean"], "a").done;
  assert.deepEqual([refused.code, refused.stdout], [2, ""]);
  assert.match(refused.stderr, /401.*LLM_API_KEY/);
});
