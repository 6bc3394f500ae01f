// Reaching the person when there is no window, or when the client won't wait.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { closeBrowser, copied, draftOf, press, says, send, show } from "./support/browser.ts";
import { CANCELLED, CLIENTS, connect, type Json, responseOf } from "./support/client.ts";
import { visit } from "./support/page-api.ts";
import { githubToken } from "./support/samples.ts";

after(closeBrowser);

const QUESTION = {
  message: "**Deploy** `a_b`?",
  options: ["Yes", "No"],
  questions: [{ question: "Also?", options: ["Tag", "Notify"], multiSelect: true }],
};

describe("the client's own form", { concurrency: 4 }, () => {
  for (const client of CLIENTS) {
    for (const env of [{ FEEDBACK_UI: "client" }, { FEEDBACK_BROWSER: "" }] as Json[]) {
      test(`${client} with ${JSON.stringify(env)}`, async (t) => {
        const forms: Json[] = [];
        const hasLists = client !== "v1 2024-11-05";
        const also = hasLists ? { choice_2: ["Notify"] } : { choice_2_2: true };
        const responses = [
          { action: "accept", content: { reply: ` go ${githubToken()}`, choice_1: "No", ...also } },
          { action: "decline" },
          { action: "cancel" },
          { action: "cancel" },
        ];
        const server = await connect(t, {
          client,
          env,
          form: async (form) => {
            // A person takes a moment to dismiss a form. A client by itself takes none.
            await sleep(forms.push(form) === 3 ? 1200 : 0);
            return responses[forms.length - 1];
          },
        });
        const { response, answers } = (await server.ask(QUESTION)).structuredContent;
        assert.equal(response, "Selected: No\n\nAlso?\nSelected: Notify\n\n go [REDACTED]");
        assert.deepEqual(
          answers.map((answer: Json) => answer.selected),
          [["No"], ["Notify"]],
        );
        const [{ message, requestedSchema }] = forms;
        assert.match(message, /^Deploy `?a_b`?\?/);
        assert.deepEqual(Object.keys(requestedSchema.properties).slice(0, 2), [
          "reply",
          "choice_1",
        ]);
        assert.deepEqual(requestedSchema.properties.choice_1.enum, ["Yes", "No"]);
        for (const _ of ["decline", "cancel"]) {
          assert.deepEqual((await server.ask("Go?")).structuredContent, CANCELLED);
        }
        const unseen = await server.ask("Go?");
        assert.match(
          unseen.content[0].text ?? "",
          /^Dialog error: .*(no display|FEEDBACK_UI).*not seen/,
        );
        assert.deepEqual(server.links(), []);
      });
    }
  }

  test("that a client answers by itself is neither a refusal nor an approval", async (t) => {
    for (const answer of [{ action: "decline" }, { action: "accept", content: {} }]) {
      const env = { FEEDBACK_BROWSER: "" };
      const server = await connect(t, { name: "codex-mcp-client", env, form: async () => answer });
      assert.match((await server.ask("Go?")).content[0].text ?? "", /^Dialog error: .*not seen/);
    }
  });

  test("leads with a warning and a file where the client would cut it off", async (t) => {
    const messages: string[] = [];
    const form = async ({ message }: Json) => ({ action: messages.push(message) && "decline" });
    const server = await connect(t, { name: "claude-code", env: { FEEDBACK_UI: "client" }, form });
    await server.ask("Go?");
    await server.ask("word ".repeat(60));
    await server.ask({ message: "Go?", options: [`${"safe ".repeat(10)}and drop the table`] });
    assert.equal(messages[0], "Go?");
    for (const message of messages.slice(1))
      assert.match(message, /^This form may cut.*\n\S+\.txt\n/);
    const path = messages[2].split("\n")[1].replace("~", server.home);
    assert.match(readFileSync(path, "utf8"), /^Go\?.*and drop the table$/s);
  });

  test("keeps a choice that was not offered, as text", async (t) => {
    const form = async () => ({ action: "accept", content: { reply: "sorry", choice_1: "Maybe" } });
    const server = await connect(t, { env: { FEEDBACK_UI: "client" }, form });
    assert.equal(await responseOf(server.ask(QUESTION)), "Maybe\n\nsorry");
  });

  test("is taken back at the timeout", async (t) => {
    const withdrawn = Promise.withResolvers<Json>();
    const form = (_: Json, signal: AbortSignal) => {
      signal.addEventListener("abort", () => withdrawn.resolve({ action: "cancel" }));
      return withdrawn.promise;
    };
    const env = { FEEDBACK_UI: "client", FEEDBACK_TIMEOUT: "5" };
    const server = await connect(t, { client: "v2 2025-11-25", env, form });
    assert.equal((await server.ask("Go?")).structuredContent.timedOut, true);
    await withdrawn.promise;
  });

  test("without one, the error says at once what to set", async (t) => {
    for (const [env, advice] of [
      [{ FEEDBACK_BROWSER: "" }, /FEEDBACK_BROWSER=none.*ssh -L|ssh -L.*FEEDBACK_BROWSER=none/s],
      [{ FEEDBACK_UI: "client" }, /FEEDBACK_UI/],
    ] as const) {
      const { structuredContent, isError } = await (await connect(t, { env })).ask("Go?");
      assert.match(structuredContent.error, advice);
      assert.equal(isError, true);
    }
  });
});

describe("a question that outlives its call", { concurrency: true }, () => {
  const env = { FEEDBACK_CALL_LIMIT: "5" };

  test("is held until it is collected, and queued calls obey the limit too", async (t) => {
    const server = await connect(t, { env });
    const { page, result } = await show(t, server, "First");
    const { content, structuredContent, isError } = await result;
    const id = structuredContent.pending;
    assert.deepEqual(
      [structuredContent, isError],
      [{ ...CANCELLED, pending: id, note: content[0].text }, false],
    );
    assert.match(content[0].text ?? "", new RegExp(`no answer.*await_feedback.*${id}`));
    assert.ok(!page.url().includes(id));

    await send(page, "between calls");
    await says(page, /held, not delivered/);
    assert.equal(await draftOf(page), "between calls");
    assert.equal(await responseOf(server.call("await_feedback", { id })), "between calls");
    await says(page, /Reply sent/);
    assert.equal(await responseOf(server.call("await_feedback", { id })), "between calls");

    server.ask("Second");
    await visit(await server.nextLink());
    const queued = (await server.ask("Third")).structuredContent.pending;
    assert.equal(server.links().length, 2);
    assert.match(queued, /^[0-9a-f]{32}$/);
  });

  test("still times out, and an unknown id is an error", async (t) => {
    const server = await connect(t, {
      client: "v2 2026-07-28",
      env: { ...env, FEEDBACK_TIMEOUT: "7" },
    });
    const result = server.ask("Go?");
    await visit(await server.nextLink());
    const id = (await result).structuredContent.pending;
    assert.equal((await server.call("await_feedback", { id })).structuredContent.timedOut, true);
    const unknown = await server.call("await_feedback", { id: "x" });
    assert.match(unknown.content[0].text ?? "", /`id` is unknown/);
    assert.equal(unknown.isError, true);
  });

  test("is still named as held, and can be copied, in the next question", async (t) => {
    const server = await connect(t, { env });
    const { page, result } = await show(t, server, "First");
    server.ask("Second");
    await result;
    await send(page, "for the first");
    await page.locator("article", { hasText: "Second" }).waitFor();
    await says(page, /earlier reply is held/);
    await server.close();
    await says(page, /earlier reply was never delivered/);
    const copy = page.locator(".notice").getByRole("button", { name: "Copy" });
    assert.equal(await copied(page, () => copy.click()), "for the first");
  });

  test("is reported as undelivered if the server stops first", async (t) => {
    const server = await connect(t, { env });
    const { page, result } = await show(t, server, "Go?");
    await result;
    await send(page, "never collected");
    await says(page, /held/);
    await server.close();
    await says(page, /never delivered/);
    assert.equal(await draftOf(page), "never collected");
    await page.close();

    const next = await show(t, await connect(t, { on: server, env }), "Go?");
    await press(next.page, "History");
    await next.page.locator(".entry", { hasText: /Never delivered.*never collected/s }).waitFor();
    await press(next.page, "Use this reply");
    await next.page.locator("textarea:focus").waitFor();
    assert.equal(await draftOf(next.page), "never collected");
  });
});
