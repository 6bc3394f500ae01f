// Precise answers: choices, the secret guard, the kept window and history.

import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import {
  closeBrowser,
  draftOf,
  open,
  press,
  profile,
  says,
  send,
  show,
  showing,
} from "./support/browser.ts";
import { assertWaiting, connect, type Json, responseOf } from "./support/client.ts";
import { until } from "./support/machine.ts";
import { githubToken } from "./support/samples.ts";

after(closeBrowser);

describe("answering", { concurrency: 3 }, () => {
  test("choices start empty, can be cleared, and come back in words too", async (t) => {
    const { page, result } = await show(t, await connect(t), {
      message: "Deploy?",
      questions: [
        { question: "Where?", options: ["Staging", { label: "<b>Prod</b>", description: "Live" }] },
        { question: "Also?", options: ["Tag", "Notify", "Purge"], multiSelect: true },
        { question: "When?", options: ["Now", "Later"] },
      ],
    });
    assert.equal(await page.locator(":checked").count(), 0);
    for (const digit of "1254366") await page.keyboard.press(`Alt+${digit}`);
    await page.getByRole("checkbox", { name: "Notify" }).uncheck();
    await page.getByRole("radio", { name: "Now" }).click();
    await page.getByRole("radio", { name: "Now" }).click();
    await page.getByRole("radio", { name: "Later" }).check();
    await page.getByRole("button", { name: "Clear" }).last().click();
    await until(async () => (await page.locator(":checked").count()) === 3);
    await assertWaiting(result);
    await send(page, "carefully");
    const { answers, response } = (await result).structuredContent;
    assert.deepEqual(answers, [
      { question: "Where?", selected: ["<b>Prod</b>"] },
      { question: "Also?", selected: ["Tag", "Purge"] },
      { question: "When?", selected: [] },
    ]);
    assert.equal(
      response,
      "Where?\nSelected: <b>Prod</b>\n\nAlso?\nSelected: Tag\nSelected: Purge\n\nWhen?\n(nothing selected)\n\ncarefully",
    );
  });

  test("a credential stops the first send; personal data does not", async (t) => {
    const server = await connect(t);
    const token = githubToken();
    const text = `mail ann@corp.io\nuse ${token}`;
    for (const [button, expected] of [
      ["Mask and send", "mail ann@corp.io\nuse [REDACTED]"],
      ["Send as it is", text],
    ]) {
      const { page, result } = await show(t, server, "Which token?");
      await send(page, text);
      const warning = page.getByRole("dialog");
      assert.match(await warning.innerText(), /github.*ghp_.*line 2/s);
      assert.ok(!(await warning.innerText()).includes(token));
      assert.equal(await warning.getByRole("button").first().innerText(), "Mask and send");
      await page.keyboard.press("Control+Enter");
      await press(page, "Go back");
      await assertWaiting(result);
      assert.equal(await draftOf(page), text);
      await page.keyboard.press("Control+Enter");
      await press(page, button);
      assert.equal(await responseOf(result), expected);
    }
    const { page, result } = await show(t, server, "Who?");
    await send(page, "ann@corp.io, +1 415 555 2671");
    assert.equal(await responseOf(result), "ann@corp.io, +1 415 555 2671");
  });

  test("a kept window takes the next question, calls for attention, and has a history", async (t) => {
    const server = await connect(t);
    const first = server.ask("First **question**");
    const browser = await profile(t);
    await browser.addInitScript(() => {
      const heard: string[] = [];
      Object.assign(window, {
        heard,
        Notification: class extends EventTarget {
          static permission = "granted";
          constructor(title: string) {
            super();
            heard.push(title);
          }
        },
      });
      OscillatorNode.prototype.start = () => void heard.push("chime");
    });
    const page = await open(browser, await server.nextLink());
    await press(page, "Settings");
    for (const name of ["Keep the window open", "Sound"]) {
      const saved = page.waitForResponse("**/preferences");
      await page.getByRole("switch", { name }).click();
      await saved;
    }
    await send(page, "first reply");
    await first;
    await says(page, /Reply sent\. The next question will appear here/);
    assert.equal(await page.title(), "askback");
    await page.reload();
    await says(page, /already answered\. The next question will appear here/);

    await page.evaluate("document.hasFocus = () => false");
    const second = server.ask("Second");
    await showing(page, "Second");
    const heard = () => page.evaluate(() => (window as Json).heard.join());
    await until(async () => (await heard()) === "chime,Waiting for your reply");
    await page.evaluate("delete document.hasFocus");
    await press(page, "History");
    await page.locator("summary", { hasText: "First" }).click();
    await page.locator(".history strong", { hasText: "question" }).waitFor();
    await press(page, "Use this reply");
    await assertWaiting(second);
    await page.keyboard.press("Control+Enter");
    assert.equal(await responseOf(second), "first reply");
    assert.equal(server.links().length, 1);

    await says(page, /next question will appear here/);
    await page.close();
    server.ask("Third");
    await server.nextLink();
  });
});
