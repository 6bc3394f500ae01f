// Nothing typed is lost, and nothing is sent or cancelled by accident.

import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import type { Page } from "playwright-core";
import {
  answerable,
  closeBrowser,
  copied,
  draftOf,
  open,
  press,
  profile,
  says,
  send,
  settled,
  show,
} from "./support/browser.ts";
import { assertWaiting, CANCELLED, connect, responseOf } from "./support/client.ts";
import { freePort } from "./support/network.ts";

after(closeBrowser);

const QUESTION = { message: "Go?", options: ["Now", "Later"] };
const FILE = { name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("notes") };

async function write(page: Page): Promise<void> {
  await page.locator("input[type=file]").setInputFiles(FILE);
  await page.getByText("notes.txt").waitFor();
  await page.keyboard.press("Alt+2");
  await page.keyboard.type("my words");
}

async function assertWritten(page: Page): Promise<void> {
  await page.getByRole("button", { name: "Remove notes.txt" }).waitFor();
  assert.equal(await draftOf(page), "my words");
  assert.ok(await page.locator("textarea").isVisible());
  assert.ok(await page.getByLabel("Later").isChecked());
}

/** How many drafts and sets of files the browser keeps. */
function stored(page: Page): Promise<number[]> {
  return page.evaluate(async () => {
    const result = <T>(request: IDBRequest<T>) =>
      new Promise<T>((resolve) =>
        request.addEventListener("success", () => resolve(request.result)),
      );
    const database = await result(indexedDB.open("askback"));
    return [
      localStorage.length,
      await result(database.transaction("files").objectStore("files").count()),
    ];
  });
}

describe("a draft", { concurrency: 3 }, () => {
  test("survives a reload straight after the last key, and leaves nothing once sent", async (t) => {
    const { page, result } = await show(t, await connect(t), QUESTION);
    await write(page);
    await page.reload();
    await answerable(page);
    await assertWritten(page);
    await page.keyboard.press("Control+Enter");
    const { response, attachments } = (await result).structuredContent;
    assert.deepEqual([response, attachments.length], ["Selected: Later\n\nmy words", 1]);
    await says(page, /Reply sent/);
    assert.deepEqual(await stored(page), [0, 0]);
  });

  test("survives a timeout, and is offered but not sent when the question returns", async (t) => {
    const server = await connect(t, { env: { FEEDBACK_TIMEOUT: "8" } });
    const { page, browser } = await show(t, server, QUESTION);
    await write(page);
    await says(page, /timed out.*draft is kept/);
    await assertWritten(page);
    assert.equal(await copied(page, () => press(page, "Copy my reply")), "Later\nmy words");

    const again = server.ask(QUESTION);
    const next = await open(browser, await server.nextLink());
    await press(next, "+5 min");
    assert.equal(await draftOf(next), "");
    await press(next, "Restore draft");
    await assertWritten(next);
    await assertWaiting(again);
    await assertWritten(page);
  });

  test("is offered in another browser profile, and only for the same message", async (t) => {
    const server = await connect(t);
    const abort = new AbortController();
    const { page } = await show(t, server, "Go?", { signal: abort.signal });
    await page.keyboard.type("my words");
    const kept = page.waitForResponse("**/unsent");
    abort.abort();
    await kept;

    const other = await show(t, server, "Stop?");
    assert.equal(await other.page.getByText("Restore draft").count(), 0);
    await send(other.page, "no");
    const same = await show(t, server, "Go?");
    await same.page.keyboard.type("first");
    await press(same.page, "Restore draft");
    assert.equal(await draftOf(same.page), "first\n\nmy words");
  });

  test("left in a closed window outlasts a cancel, and stays gone once discarded", async (t) => {
    const server = await connect(t);
    const { page, browser, result } = await show(t, server, "Go?");
    await page.keyboard.type("my words");
    await page.close();
    await result;
    const again = async () => {
      const result = server.ask("Go?");
      return { result, page: await open(browser, await server.nextLink()) };
    };
    const second = await again();
    await press(second.page, "Cancel");
    await second.result;

    const third = await again();
    const forgotten = third.page.waitForResponse("**/unsent");
    await press(third.page, "Discard");
    await forgotten;
    await third.page.reload();
    await answerable(third.page);
    assert.equal(await third.page.getByText("my words").count(), 0);
  });

  test("survives a send from another window", async (t) => {
    const { page, browser, result } = await show(t, await connect(t), QUESTION);
    const other = await open(browser, page.url());
    await write(page);
    await send(other, "theirs");
    assert.equal(await responseOf(result), "theirs");
    await says(page, /already answered in another window/);
    await page.reload();
    await says(page, /already answered in another window/);
    await assertWritten(page);
  });

  test("survives the server's death, and returns with a new server on the same port", async (t) => {
    const env = { FEEDBACK_PORT: await freePort() };
    const server = await connect(t, { env });
    const { page, browser } = await show(t, server, QUESTION);
    await write(page);
    process.kill(server.pid, "SIGKILL");
    await says(page, /may have stopped.*draft is kept/);
    await assertWritten(page);

    const successor = await connect(t, { env });
    successor.ask(QUESTION);
    const link = await successor.nextLink();
    await says(page, /has ended/);
    const next = await open(browser, link);
    await press(next, "Restore draft");
    await assertWritten(next);
  });

  test("makes Esc, Cancel and closing ask first, and leaves nothing once discarded", async (t) => {
    const { page, result } = await show(t, await connect(t), QUESTION);
    await write(page);
    await page.keyboard.press("Escape");
    await page.getByRole("dialog", { name: "Discard your reply?" }).waitFor();
    await page.keyboard.press("Escape");
    await answerable(page);

    const prompt = page.waitForEvent("dialog");
    await page.close({ runBeforeUnload: true });
    assert.equal((await prompt).type(), "beforeunload");
    await (await prompt).dismiss();
    await assertWaiting(result);
    await assertWritten(page);

    await press(page, "Cancel");
    await press(page, "Discard and cancel");
    assert.deepEqual((await result).structuredContent, CANCELLED);
    await says(page, /Cancelled/);
    assert.deepEqual(await stored(page), [0, 0]);
  });

  test("is refused and kept past a million characters, and sent whole at a million", async (t) => {
    const { page, result } = await show(t, await connect(t), "Go?");
    const text = `${"字".repeat(98)}😀\n`.repeat(10_000);
    const set = (value: string) =>
      page.locator("textarea").evaluate((box: HTMLTextAreaElement, value) => {
        // Laying out a million characters takes Chromium seconds, and is not what is tested.
        box.style.contentVisibility = "hidden";
        box.value = value;
        box.dispatchEvent(new Event("input", { bubbles: true }));
      }, value);
    await set(`${text}!`);
    await page.keyboard.press("Control+Enter");
    await says(page, /over the limit of 1,000,000/);
    assert.ok((await draftOf(page)) === `${text}!`);
    await set(text);
    await page.keyboard.press("Control+Enter");
    assert.ok((await responseOf(result)) === text);
  });

  test("is not ended by stray, held or composing keys", async (t) => {
    const server = await connect(t);
    const result = server.ask("Go?");
    const browser = await profile(t);
    const keys = (init: object) => {
      for (const key of [{ key: "Escape" }, { key: "Enter", ctrlKey: true }]) {
        document.activeElement?.dispatchEvent(
          new KeyboardEvent("keydown", { ...key, ...init, bubbles: true }),
        );
      }
    };
    await browser.addInitScript(
      `addEventListener("focusin", () => queueMicrotask(() => (${keys})({})), { once: true })`,
    );
    const page = await open(browser, await server.nextLink());
    await settled(page);
    for (const init of [{ repeat: true }, { isComposing: true }, { keyCode: 229 }]) {
      await page.evaluate(keys, init);
    }
    await assertWaiting(result);
    await page.keyboard.press("Escape");
    assert.deepEqual((await result).structuredContent, CANCELLED);
  });
});
