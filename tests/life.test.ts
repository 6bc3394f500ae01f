// A question's life in a real browser: queueing, closing, dropped connections and shutdown.

import assert from "node:assert/strict";
import { request } from "node:http";
import { after, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  answerable,
  closeBrowser,
  draftOf,
  open,
  press,
  profile,
  says,
  send,
  settled,
  show,
  showing,
  type,
} from "./support/browser.ts";
import { assertWaiting, CANCELLED, connect, responseOf } from "./support/client.ts";
import { inboxes } from "./support/inbox.ts";
import { command, machine, until } from "./support/machine.ts";
import { freePort, tunnel } from "./support/network.ts";
import { visit } from "./support/page-api.ts";

after(closeBrowser);

describe("a question's life", { concurrency: 3 }, () => {
  test("calls queue in order in one window, and a cancelled one never opens", async (t) => {
    const server = await connect(t);
    const { page, result } = await show(t, server, "first");
    const abort = new AbortController();
    server.ask("second", { signal: abort.signal });
    const third = server.ask({ message: "third", project_directory: "/srv/shop/" });
    await page.getByText("3 waiting").waitFor();
    abort.abort();
    await page.getByText("2 waiting").waitFor();

    await page.locator("textarea").fill("one");
    // The second half of a double press lands the moment that the next question can be answered.
    await page.evaluate(() => {
      const box = document.querySelector("textarea") as HTMLTextAreaElement;
      new MutationObserver(() => {
        if (box.readOnly || !document.querySelector("article")?.textContent.includes("third"))
          return;
        box.dispatchEvent(
          new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true }),
        );
        document.querySelector<HTMLElement>("button.primary")?.click();
      }).observe(box, { attributeFilter: ["readonly"] });
    });
    await page.keyboard.press("Control+Enter");
    await showing(page, "third");
    await assertWaiting(third);
    assert.match(await page.title(), /^● Waiting for your reply — test-agent · shop$/);
    await send(page, "three");
    assert.deepEqual([await responseOf(result), await responseOf(third)], ["one", "three"]);
    assert.equal(server.links().length, 1);
  });

  test("closing the window cancels, and reloading it, even slowly, does not", async (t) => {
    const { page, result } = await show(t, await connect(t), "Go?");
    await page.route("**/*.wasm", (route) => sleep(3500).then(() => route.continue()));
    await page.reload();
    await answerable(page);
    await assertWaiting(result, 3500);
    await page.close();
    assert.deepEqual((await result).structuredContent, CANCELLED);
  });

  for (const [how, isConfirmed] of [
    ["insertText", false],
    ["type", true],
  ] as const) {
    test(`a reply that is sent before the controls have started arrives (${how})`, async (t) => {
      const server = await connect(t);
      const result = server.ask("Go?");
      const page = await (await profile(t)).newPage();
      const wasm = Promise.withResolvers<void>();
      await page.route("**/*.wasm", (route) => wasm.promise.then(() => route.continue()));
      await page.goto(await server.nextLink(), { waitUntil: "commit" });
      await page.locator("textarea:focus").waitFor();
      await page.keyboard[how]("early");
      await page.keyboard.press("Control+Enter");
      wasm.resolve();
      if (isConfirmed) await page.getByRole("button", { name: "Yes, send it" }).click();
      assert.equal(await responseOf(result), "early");
    });
  }

  test("closing the window cancels even if the page gets no last word", async (t) => {
    const server = await connect(t);
    const result = server.ask("Go?");
    const browser = await profile(t);
    await browser.addInitScript(
      `addEventListener("pagehide", (event) => event.stopImmediatePropagation())`,
    );
    const page = await open(browser, await server.nextLink());
    await settled(page);
    await page.close();
    assert.deepEqual((await result).structuredContent, CANCELLED);
  });

  test("a reload that can't connect is not a close", async (t) => {
    const { page, result } = await show(t, await connect(t), "Go?");
    const line = { isUp: false };
    await page.routeWebSocket("**/connection/**", (socket) =>
      line.isUp ? socket.connectToServer() : socket.close(),
    );
    await page.reload();
    await says(page, /Connection lost/);
    await assertWaiting(result, 4000);
    line.isUp = true;
    await send(page, "back");
    assert.equal(await responseOf(result), "back");
  });

  test("a kept window whose tunnel drops gets the question that came meanwhile", async (t) => {
    const server = await connect(t, { env: { FEEDBACK_BROWSER: "none" } });
    const first = server.ask("First");
    const [link] = await until(() => server.stderr().match(/http:[\w./:]+/));
    const line = await tunnel(t, link);
    const page = await open(await profile(t), line.link);
    await press(page, "Settings");
    await page.getByRole("switch", { name: "Keep the window open" }).click();
    await send(page, "one");
    await first;
    // The second time, the inbox exits meanwhile.
    for (const outage of [() => sleep(500), () => until(() => !inboxes(server.home).length)]) {
      await says(page, /next question will appear here/);
      line.cut();
      await outage();
      const next = server.ask("Next");
      await sleep(2500);
      line.mend();
      await page.getByRole("button", { name: "Send" }).waitFor();
      await showing(page, "Next");
      await send(page, "two");
      assert.equal(await responseOf(next), "two");
    }
  });

  test("typing keeps the countdown from ending, and so does a send under way", async (t) => {
    const server = await connect(t, { env: { FEEDBACK_TIMEOUT: "5" } });
    const { page, result } = await show(t, server, "Go?");
    await settled(page);
    await page.keyboard.type("slow words", { delay: 700 });
    await page.keyboard.press("Control+Enter");
    assert.equal(await responseOf(result), "slow words");

    const slow = server.ask("Files?");
    const window = await visit(await server.nextLink());
    const draft = { text: "in time", selected: [], files: [] };
    const form = new FormData();
    form.append(
      "submission",
      JSON.stringify({ id: "a", page: "", edits: 0, draft, secrets: "Check" }),
    );
    const encoded = new Response(form);
    const upload = request(`${window.question}/reply`, {
      method: "POST",
      headers: { origin: window.origin, "content-type": encoded.headers.get("content-type") ?? "" },
    });
    upload.on("error", () => {}).flushHeaders();
    await sleep(6500);
    upload.end(await encoded.bytes());
    assert.equal(await responseOf(slow), "in time");
  });

  test("a dropped connection is not a close", async (t) => {
    const server = await connect(t);
    const result = server.ask("Go?");
    const line = await tunnel(t, await server.nextLink());
    const page = await open(await profile(t), line.link);
    await type(page, "still here");
    line.cut();
    await says(page, /Connection lost/);
    await assertWaiting(result, 3500);
    await page.keyboard.press("Control+Enter");
    await says(page, /unknown whether your reply arrived/);
    line.mend();
    await says(page, /has not arrived/);
    await assertWaiting(result);
    await press(page, "Send");
    assert.equal(await responseOf(result), "still here");
  });

  test("a send whose response is lost is confirmed by the host, and not repeated", async (t) => {
    const { page, result } = await show(t, await connect(t), "Go?");
    let sends = 0;
    await page.route("**/reply", async (route) => {
      sends++;
      await route.fetch();
      await route.abort();
    });
    await send(page, "once");
    await says(page, /Reply sent/);
    assert.deepEqual([await responseOf(result), sends], ["once", 1]);
  });

  test("a send that arrives after the ending is not called sent", async (t) => {
    const abort = new AbortController();
    const { page } = await show(t, await connect(t), "Go?", { signal: abort.signal });
    await page.route("**/reply", async (route) => {
      abort.abort();
      await says(page, /agent cancelled/);
      await route.continue();
    });
    const response = page.waitForResponse("**/reply");
    await send(page, "too late");
    await response;
    await says(page, /agent cancelled it and got no reply\. Your draft is kept/);
    assert.equal(await draftOf(page), "too late");
  });

  test("a late window says that nothing waits", async (t) => {
    const server = await connect(t);
    const abort = new AbortController();
    server.ask("Go?", { signal: abort.signal });
    const link = await server.nextLink();
    abort.abort();
    await server.call("health-ping", {});
    const page = await (await profile(t)).newPage();
    await page.goto(link);
    await page.getByText("Nothing is waiting").waitFor();
    assert.equal(await page.getByRole("button", { name: "Send" }).count(), 0);
    await page.goto(link);
    await says(page, /link was already used/);
    assert.equal(await page.locator("article").innerText(), "");
  });

  test("a fixed port serves calls back to back, and a taken one is replaced", async (t) => {
    const env = { FEEDBACK_PORT: await freePort() };
    const [first, second] = [await connect(t, { env }), await connect(t, { env })];
    for (const server of [first, first, second]) {
      const result = server.ask("Go?");
      const link = await server.nextLink();
      assert.equal(new URL(link).port === env.FEEDBACK_PORT, server === first);
      await (await visit(link)).reply("yes");
      assert.equal(await responseOf(result), "yes");
    }
    assert.match(second.stderr(), /FEEDBACK_PORT is in use/);
  });

  test("the countdown warns near the end, and time can be added", async (t) => {
    const server = await connect(t, { env: { FEEDBACK_TIMEOUT: "8" } });
    const { page, result } = await show(t, server, "Go?");
    await page.locator("[role=timer].short").waitFor();
    await press(page, "+5 min");
    await page.locator("[role=timer]:not(.short)", { hasText: /^5:0\d$/ }).waitFor();
    await assertWaiting(result, 8000);
  });

  test("the countdown follows the clock, and a connection that falls silent is replaced", async (t) => {
    const server = await connect(t);
    server.ask("Go?");
    const browser = await profile(t);
    await browser.clock.install();
    const page = await open(browser, await server.nextLink());
    await settled(page);
    await page.route("**/alive", (route) => route.abort());
    await browser.clock.fastForward(120_000);
    await page.locator("[role=timer]", { hasText: /^2:[45]\d$/ }).waitFor();
    await says(page, /Connection lost/);
    await page.unrouteAll();
    await page.locator("[role=timer]", { hasText: /^4:\d\d$/ }).waitFor();
  });

  for (const how of ["stdin closes", "SIGTERM"]) {
    test(`when ${how} the server tells the page and the caller, and exits`, async (t) => {
      const on = machine(t);
      const { child, done } = command(t, on, []);
      const info = {
        protocolVersion: "2025-11-25",
        capabilities: {},
        clientInfo: { name: "a", version: "1" },
      };
      const call = { name: "interactive_feedback", arguments: { message: "Go?" } };
      for (const [id, method, params] of [
        [1, "initialize", info],
        [2, "tools/call", call],
      ]) {
        child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
      }
      const page = await open(await profile(t), await on.nextLink());
      await page.keyboard.type("half a thought");
      await settled(page);
      if (how === "SIGTERM") child.kill("SIGTERM");
      else child.stdin.end();
      // rmcp alone would take five seconds.
      await until(() => child.exitCode !== null, 3000);
      const { code, stdout } = await done;
      assert.equal(code, 0);
      assert.match(stdout, /Dialog error: askback was stopped/);
      await says(page, /the agent stopped, and got no reply/);
      assert.equal(await draftOf(page), "half a thought");
    });
  }
});
