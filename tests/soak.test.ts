// The real binary under load and abuse, on loopback. ASKBACK_SOAK=full runs the long version.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { describe, type TestContext, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { type Env, machine, until } from "./support/machine.ts";
import { echo, model, status } from "./support/model.ts";
import { visit } from "./support/page-api.ts";
import { type Raw, raw } from "./support/raw.ts";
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
    let warm = server.usage();
    for (let n = 0; n < QUESTIONS; n++) {
      const call = ask(server, `Question ${n}\n\n${n % 7 ? "" : "```json\n[1]\n```"}`);
      const window = await visit(await call.link);
      assert.ok(window.html.includes(`Question ${n}<`));
      const text = async () => (await call.result).content[0].text;
      // The two endings that take seconds come once in a thousand.
      const ending =
        { 50: "close", 60: "timeout" }[n % 1000] ??
        ["reply", "cancel", "withdraw", "race"][random(4)];
      if (ending === "reply" || ending === "race") {
        const rivals =
          ending === "race"
            ? [() => window.cancel(), () => window.reply(`rival ${n}`, { id: "rival" })]
            : [];
        const acts = [() => window.reply(`reply ${n}`, { id: "reply" }), ...rivals];
        acts.push(...acts.splice(0, random(acts.length)));
        const verdicts = await Promise.all(acts.map(async (act) => (await act()).json()));
        for (const { Ended } of verdicts) {
          const winner = Ended.ending.Answered?.submission;
          assert.equal(await text(), winner ? `User response: ${winner} ${n}` : "User cancelled");
        }
      } else if (ending === "withdraw") {
        call.cancel();
        await server.request("ping");
        assert.equal((await (await window.reply("late")).json()).Ended.ending, "Withdrawn");
      } else {
        if (ending !== "timeout")
          await (ending === "close" ? window.post("leave/w") : window.cancel());
        assert.match(await text(), ending === "timeout" ? /timeout/ : /cancelled/);
      }
      if (n === 150) warm = server.usage();
    }
    const end = server.usage();
    t.diagnostic(`warm ${JSON.stringify(warm)}, at the end ${JSON.stringify(end)}`);
    assert.ok(end.memory < warm.memory + 4 && end.descriptors < warm.descriptors + 8);
    await sleep(2000);
    assert.ok(server.usage().ticks <= end.ticks + 1, "an idle server uses no CPU");
  });

  test("100 calls at once with random cancels keep their order and their answers", async (t) => {
    const server = await start(t);
    const random = seeded(SEED);
    const calls = Array.from({ length: 101 }, (_, n) => ({
      n,
      ...ask(server, `Call ${n}`),
      opened: false,
    }));
    assert.match(
      (await ask(server, "One too many").result).content[0].text,
      /100 questions are already waiting/,
    );
    const cancelled = calls.filter(({ n }) => n > 0 && random(3) === 0);
    for (const call of cancelled) {
      call.cancel();
      call.link.then(() => Object.assign(call, { opened: true }));
    }
    for (const call of calls.filter((call) => !cancelled.includes(call))) {
      const window = await visit(await call.link);
      assert.ok(window.html.includes(`Call ${call.n}<`));
      await window.reply(`Answer ${call.n}`);
      assert.equal((await call.result).structuredContent.response, `Answer ${call.n}`);
    }
    assert.deepEqual(
      cancelled.filter((call) => call.opened),
      [],
    );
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
    const window = await visit(await first.link);
    const { host, port, pathname } = new URL(window.api);
    const before = server.usage().descriptors;
    const headers = `Host: ${host}\r\nOrigin: ${window.origin}\r\nContent-Length: 999\r\n`;
    const openings = [
      "",
      "GET /q/",
      `POST ${pathname}/cancel HTTP/1.1\r\n${headers}Content-Type: application/json\r\n\r\n{`,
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
    await until(() => server.usage().descriptors <= before);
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
