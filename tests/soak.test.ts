// The real binary under load and abuse, on loopback. ASKBACK_SOAK=full runs the long version.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { describe, type TestContext, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import type { Json } from "./support/client.ts";
import { inboxes } from "./support/inbox.ts";
import { type Env, machine, until } from "./support/machine.ts";
import { echo, model, status } from "./support/model.ts";
import { visit } from "./support/page-api.ts";
import { type Raw, raw, usage } from "./support/raw.ts";
import { seeded } from "./support/samples.ts";

const QUESTIONS = process.env.ASKBACK_SOAK === "full" ? 5000 : 300;
const SEED = Number(process.env.ASKBACK_SEED ?? 1);

const start = (t: TestContext, env: Env = {}) =>
  raw(t, machine(t, { FEEDBACK_BROWSER: "none", FEEDBACK_TIMEOUT: "5", ...env }));

const ask = (server: Raw, message: string) => server.call("interactive_feedback", { message });

async function roundTrip(server: Raw, text: string): Promise<void> {
  const { link, result } = ask(server, "Still there?");
  await (await visit(await link)).reply(text);
  assert.equal((await result).structuredContent.response, text);
}

describe("soak", { concurrency: 2 }, () => {
  test(`${QUESTIONS} questions with random endings`, async (t) => {
    const server = await start(t);
    const random = seeded(SEED);
    const opener = ask(server, "Opener");
    const window = await visit(await opener.link, true);
    window.cancel();
    const both = () => [server.usage(), usage(inboxes(server.home)[0])];
    let warm = both();
    for (let n = 0; n < QUESTIONS; n++) {
      const call = ask(server, `Question ${n}\n\n${n % 7 ? "" : "```json\n[1]\n```"}`);
      const row = (rows: Json[]) => rows.find((row) => row.title === `Question ${n}`);
      const { id: to } = await window.until(row);
      const { html } = await (await fetch(`${window.api}/questions/${to}/message`)).json();
      assert.ok(html.includes(`Question ${n}<`));
      const ended = () => window.until((rows) => row(rows).ending);
      const text = async () => (await call.result).content[0].text;
      // The ending that takes seconds comes once in a thousand.
      const ending =
        n % 1000 === 60 ? "timeout" : ["reply", "cancel", "withdraw", "race"][random(4)];
      if (ending === "reply" || ending === "race") {
        const rivals = [
          () => window.cancel(to),
          () => window.reply(`rival ${n}`, { to, id: "rival" }),
        ];
        const acts = [
          () => window.reply(`reply ${n}`, { to, id: "reply" }),
          ...(ending === "race" ? rivals : []),
        ];
        acts.push(...acts.splice(0, random(acts.length)));
        await Promise.all(acts.map((act) => act()));
        const winner = (await ended()).Answered?.submission;
        assert.equal(await text(), winner ? `User response: ${winner} ${n}` : "User cancelled");
      } else if (ending === "withdraw") {
        call.cancel();
        assert.equal(await ended(), "Withdrawn");
        assert.equal(await (await window.reply("late", { to })).json(), "Ended");
        assert.equal(await ended(), "Withdrawn");
      } else {
        if (ending === "cancel") window.cancel(to);
        assert.match(await text(), ending === "timeout" ? /timeout/ : /cancelled/);
      }
      if (n === 150) warm = both();
    }
    await sleep(1000);
    const end = both();
    t.diagnostic(
      `asker and inbox, warm ${JSON.stringify(warm)}, at the end ${JSON.stringify(end)}`,
    );
    await sleep(2000);
    for (const [which, { memory, descriptors, ticks }] of both().entries()) {
      assert.ok(memory < warm[which].memory + 4 && descriptors < warm[which].descriptors + 8);
      assert.ok(ticks <= end[which].ticks + 1, "an idle process uses no CPU");
    }
  });

  test("100 calls at once with random cancels keep their order and their answers", async (t) => {
    const server = await start(t, { FEEDBACK_TIMEOUT: "60" });
    const random = seeded(SEED);
    const calls = Array.from({ length: 101 }, (_, n) => ({ n, ...ask(server, `Call ${n}`) }));
    assert.match(
      (await ask(server, "One too many").result).content[0].text,
      /100 questions are already waiting/,
    );
    // Some are cancelled while the inbox may not have heard of them, and some once it lists them.
    const [early, late, left]: (typeof calls)[] = [[], [], []];
    for (const call of calls) {
      const roll = random(6);
      if (call.n === 0 || roll > 1) left.push(call);
      else if (roll === 0) early.push(call);
      else late.push(call);
    }
    for (const call of early) call.cancel();
    const window = await visit(await calls[0].link, true);
    const open = () => window.state.rows.filter((row) => !row.ending);
    const areListed = (count: number) =>
      open().length === count && open().every((row) => row.title);
    await until(() => areListed(left.length + late.length));
    for (const call of late) call.cancel();
    await until(() => areListed(left.length));
    const rows = open();
    assert.deepEqual(
      rows.map((row) => row.title),
      left.map(({ n }) => `Call ${n}`),
    );
    await Promise.all(rows.map((row) => window.reply(`re ${row.title}`, { to: row.id })));
    for (const { n, result } of left)
      assert.equal((await result).structuredContent.response, `re Call ${n}`);
    await until(() => open().length === 0);
  });

  test("replies that no call collects are bounded, and marked as never delivered", async (t) => {
    const server = await start(t, { FEEDBACK_CALL_LIMIT: "5", FEEDBACK_TIMEOUT: "60" });
    const window = await visit(await ask(server, "Opener").link, true);
    const deliveries = () => window.state.rows.map((row) => row.ending?.Answered?.delivery);
    for (const count of [90, 20]) {
      await Promise.all(Array.from({ length: count }, () => ask(server, "Go?").result));
      const open = window.state.rows.filter((row) => !row.ending && row.title === "Go?");
      await Promise.all(open.map((row) => window.reply("yes", { to: row.id })));
    }
    const counted = (delivery: string) => deliveries().filter((it) => it === delivery).length;
    await window.until(
      () => counted("Writing") === 0 && counted("Held") + counted("Never") === 110,
    );
    assert.deepEqual([counted("Held"), counted("Never")], [100, 10]);
  });

  test("200 cleaner calls at once against a flaky model, with a question open", async (t) => {
    const random = seeded(SEED);
    const steps = [echo, echo, echo, status(503), status(200, "{")];
    const flaky = await model(t, (response, request) =>
      setTimeout(
        () => (random(8) ? steps[random(5)](response, request) : response.destroy()),
        random(50),
      ),
    );
    const server = await start(t, { ...flaky.env, LLM_MAX_RETRIES: "3", FEEDBACK_TIMEOUT: "60" });
    const open = ask(server, "Open meanwhile");
    const prompts = Array.from({ length: 200 }, (_, n) => `Prompt number ${n}`);
    const results = await Promise.all(
      prompts.map((prompt) => server.call("cleaner", { prompt }).result),
    );
    results.forEach((result, n) => {
      if (!result.isError) assert.equal(result.structuredContent.retouched, prompts[n]);
    });
    assert.ok(results.filter((result) => !result.isError).length > 100);
    await (await visit(await open.link)).reply("yes");
    assert.equal((await open.result).structuredContent.response, "yes");
  });

  test("slow and half-open HTTP clients are dropped and hold nobody up", async (t) => {
    const server = await start(t, { FEEDBACK_TIMEOUT: "60" });
    const first = ask(server, "First");
    const window = await visit(await first.link, true);
    const { host, port, pathname } = new URL(window.question);
    const descriptors = () => usage(inboxes(server.home)[0]).descriptors;
    const before = descriptors();
    const headers = `Host: ${host}\r\nOrigin: ${window.origin}\r\nContent-Length: 999\r\n`;
    const openings = [
      "",
      "GET /w/",
      `POST ${pathname}/tidy HTTP/1.1\r\n${headers}Content-Type: application/json\r\n\r\n{`,
      `POST ${pathname}/reply HTTP/1.1\r\n${headers}Content-Type: multipart/form-data; boundary=b\r\n\r\n--b`,
    ];
    const sockets = Array.from({ length: 100 }, (_, n) => {
      const socket = connect({
        port: Number(port),
        host: "127.0.0.1",
        allowHalfOpen: true,
      }).resume();
      socket.write(openings[n % 4]);
      t.after(() => void socket.destroy());
      return once(socket, "end");
    });
    await window.reply("in spite of them");
    assert.equal((await first.result).structuredContent.response, "in spite of them");
    await Promise.all(sockets);
    await until(() => descriptors() <= before);
    window.close();
    await roundTrip(server, "after");
  });

  test("every bad line with a readable id is answered", async (t) => {
    const server = await start(t);
    const call = (args: string, id: string) =>
      `{"method":"tools/call","params":{"name":"interactive_feedback","arguments":${args}},"jsonrpc":"2.0","id":"${id}"}`;
    const lines = {
      cut: '{"jsonrpc":"2.0","id":"cut","method":"tools/ca',
      huge: call(`{"message":"${"x".repeat(33 << 20)}"}`, "huge"),
      deep: call(`{"message":${"[".repeat(50_000)}${"]".repeat(50_000)}}`, "deep"),
      array: call("[1]", "array"),
      bare: '{"id":"bare"}',
      unknown: '{"jsonrpc":"2.0","id":"unknown","method":"no/such"}',
    };
    for (const [id, line] of Object.entries(lines)) {
      for (const noise of ["", "\0\x01", "[]", "null", "}{"]) server.write(noise);
      server.write(line);
      assert.ok((await server.response(id)).error, id);
    }
    const half = server.call("interactive_feedback", { message: "Half \ud83d an emoji" });
    assert.match((await visit(await half.link)).html, /Half \ufffd an emoji/);
    half.cancel();
    await roundTrip(server, "after");
  });
});
