// The feedback tool as each official client sees it, and the same job on the command line.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { closeBrowser, open, profile, says, send, show } from "./support/browser.ts";
import { CANCELLED, CLIENTS, connect, responseOf, TIMED_OUT } from "./support/client.ts";
import { command, machine, ROOT, until } from "./support/machine.ts";
import { visit } from "./support/page-api.ts";

after(closeBrowser);

const EXAMPLE = readFileSync(join(ROOT, "examples/review.md"), "utf8");
const REPLY = '  是的 👨‍👩‍👧 "yes"\n\n\t</textarea> \\n &amp; \n';

for (const client of CLIENTS) {
  test(`${client}: the message is shown in colour and the reply returns as typed`, async (t) => {
    const { page, result } = await show(t, await connect(t, { client }), EXAMPLE);
    await page.locator("article pre span[class]").first().waitFor();
    assert.match(await page.locator("article").innerText(), /the whole Vec<u8> again/);
    assert.match(await page.locator("header").innerText(), /test-agent · askback-test-/);
    await send(page, REPLY);
    const { content, structuredContent, isError } = await result;
    assert.deepEqual(content, [{ type: "text", text: `User response: ${REPLY}` }]);
    assert.deepEqual(structuredContent, { submitted: true, response: REPLY, timedOut: false });
    assert.equal(isError, false);
    await says(page, /Reply sent\. You can close this window/);
  });
}

describe("the other endings", { concurrency: true }, () => {
  for (const client of CLIENTS) {
    test(client, async (t) => {
      const server = await connect(t, { client, env: { FEEDBACK_TIMEOUT: "5" } });
      const check = async (
        text: string,
        object: object,
        act: (link: string) => Promise<unknown>,
      ) => {
        const result = server.ask("Go?");
        await act(await server.nextLink());
        const { content, structuredContent, isError } = await result;
        assert.deepEqual([content[0].text, structuredContent, isError], [text, object, false]);
      };
      await check("User cancelled", CANCELLED, async (link) => (await visit(link)).cancel());
      await check("User did not respond (timeout)", TIMED_OUT, visit);
      const empty = { submitted: true, response: "", timedOut: false };
      await check("User response: ", empty, async (link) => (await visit(link)).reply(""));

      const broken = await connect(t, { client, env: { FEEDBACK_BROWSER: "false" } });
      const { content, structuredContent, isError } = await broken.ask("Go?");
      assert.equal(content[0].text, `Dialog error: ${structuredContent.error}`);
      assert.match(structuredContent.error, /FEEDBACK_BROWSER/);
      assert.deepEqual([structuredContent.submitted, isError], [false, true]);
    });
  }

  test("a browser that never connects is an error, not a timeout", async (t) => {
    const server = await connect(t, { env: { FEEDBACK_TIMEOUT: "5" } });
    const { content, isError } = await server.ask("Go?");
    assert.match(content[0].text ?? "", /^Dialog error: the browser .* did not open the page/);
    assert.doesNotMatch(content[0].text ?? "", /[0-9a-f]{32}/);
    assert.equal(isError, true);
  });
});

test("bad arguments name the field and open nothing", async (t) => {
  const server = await connect(t);
  for (const [args, pattern] of [
    [{}, /`message` must be/],
    [{ message: "字".repeat(1_000_001) }, /`message` .* 1,000,000/],
    [{ message: "Go?", options: [{}] }, /`options\[0\]\.label`/],
  ] as const) {
    const { content, isError } = await server.ask(args);
    assert.match(content[0].text ?? "", pattern);
    assert.equal(isError, true);
  }
  await assert.rejects(server.call("await_feedback", { id: "x" }), /Unknown tool/);
  assert.deepEqual(server.links(), []);
});

test("the advertised tool is short and has no unions or references", async (t) => {
  const { tools } = await connect(t, { env: { ASKBACK_TOOLS: "feedback" } });
  assert.deepEqual(
    tools.map((tool) => tool.name),
    ["interactive_feedback"],
  );
  assert.doesNotMatch(JSON.stringify(tools), /anyOf|oneOf|allOf|\$ref|"type":\[/);
  assert.ok(JSON.stringify(tools).length < 1300);
  const everything = (await connect(t, { name: "claude-code" })).tools;
  assert.ok(JSON.stringify(everything).length < 3600, String(JSON.stringify(everything).length));
});

test("with no browser the link goes to stderr and into progress, never into the result", async (t) => {
  const server = await connect(t, { env: { FEEDBACK_BROWSER: "none", LOG_LEVEL: "debug" } });
  const notes: string[] = [];
  const result = server.ask("private words", { onprogress: (p) => notes.push(p.message ?? "") });
  const [link] = await until(() => notes.join(" ").match(/http:\S+/));
  await until(() => server.stderr().includes(link));
  await (await visit(link)).reply("private reply");
  assert.doesNotMatch(JSON.stringify(await result), /http:|[0-9a-f]{32}/);
  assert.doesNotMatch(server.stderr(), /private/);
  for (const line of server.stderr().trim().split("\n")) JSON.parse(line);
});

test("the API cuts a reply past the limit and says so", async (t) => {
  const server = await connect(t);
  const result = server.ask("Go?");
  await (await visit(await server.nextLink())).reply("字".repeat(1_000_001));
  assert.match((await responseOf(result)).slice(999_999), /^字\n\n\[truncated/);
});

describe("askback ask", { concurrency: true }, () => {
  test("prints an address where no browser starts, and the answer", async (t) => {
    const on = machine(t, { FEEDBACK_BROWSER: "", BROWSER: "false" });
    const { output, done } = command(t, on, ["ask", "--option", "A", "--option", "B"], "Which?");
    const [link] = await until(() => output.stderr.match(/http:\S+(?=\n)/));
    const page = await open(await profile(t), link);
    await page.getByLabel("B", { exact: true }).check();
    await send(page, "since");
    const { code, stdout } = await done;
    assert.equal(code, 0);
    assert.deepEqual(JSON.parse(stdout), {
      submitted: true,
      response: "Selected: B\n\nsince",
      timedOut: false,
      answers: [{ question: "", selected: ["B"] }],
    });
    await says(page, /Reply sent/);
  });

  test("exits with 1 when cancelled, 2 on an error and 3 when timed out", async (t) => {
    const on = machine(t, { FEEDBACK_TIMEOUT: "5" });
    const cancelled = command(t, on, ["ask"], "Go?").done;
    await (await visit(await on.nextLink())).cancel();
    const runs = [
      cancelled,
      command(t, on, ["ask"], " ").done,
      command(t, on, ["ask"], "Go?").done,
    ];
    assert.deepEqual(
      (await Promise.all(runs)).map((run) => run.code),
      [1, 2, 3],
    );
  });
});
