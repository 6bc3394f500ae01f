// Nothing typed is lost, and nothing is sent or cancelled by accident.

import assert from "node:assert/strict";
import { readFileSync, utimesSync } from "node:fs";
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
  showing,
  type,
} from "./support/browser.ts";
import { assertWaiting, CANCELLED, connect, responseOf } from "./support/client.ts";
import { inboxes, killInboxes, stored, storedText } from "./support/inbox.ts";
import { until } from "./support/machine.ts";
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
  await until(async () => (await draftOf(page)) === "my words");
  assert.ok(await page.locator("textarea").isVisible());
  assert.ok(await page.getByLabel("Later").isChecked());
}

const leavesNothing = (home: string) =>
  until(() => !Object.keys({ ...stored(home, "drafts"), ...stored(home, "files") }).length);

const isStored = (home: string) =>
  until(
    () => storedText(home, "drafts").includes("my words") && storedText(home, "files") === "notes",
  );

describe("a draft", { concurrency: 3 }, () => {
  test("survives a reload straight after the last key, and leaves nothing once sent", async (t) => {
    const server = await connect(t);
    const { page, result } = await show(t, server, QUESTION);
    await write(page);
    await page.reload();
    await answerable(page);
    await assertWritten(page);
    await page.keyboard.press("Control+Enter");
    const { response, attachments } = (await result).structuredContent;
    assert.deepEqual([response, attachments.length], ["Selected: Later\n\nmy words", 1]);
    await says(page, /Reply sent/);
    await leavesNothing(server.home);
  });

  test("survives a timeout, and its newest text is offered but not sent", async (t) => {
    const server = await connect(t, { env: { FEEDBACK_TIMEOUT: "5" } });
    const { page } = await show(t, server, QUESTION);
    await write(page);
    await page.locator("textarea").fill("my");
    await says(page, /timed out.*draft is kept/);
    assert.equal(await copied(page, () => press(page, "Copy my reply")), "Later\nmy");
    await page.locator("textarea").fill("my words");

    const again = server.ask(QUESTION);
    await press(page, "Restore draft");
    await assertWritten(page);
    await assertWaiting(again);
    await page.keyboard.press("Control+Enter");
    const [{ path }] = (await again).structuredContent.attachments;
    assert.equal(readFileSync(path, "utf8"), "notes");
    await leavesNothing(server.home);
  });

  test("that was deleted is not offered", async (t) => {
    const server = await connect(t, { env: { FEEDBACK_TIMEOUT: "5" } });
    const { page, result } = await show(t, server, "Go?");
    await type(page, "my words");
    await page.reload();
    await until(async () => (await draftOf(page)) === "my words");
    await page.locator("textarea").fill("");
    await result;
    server.ask("Go?");
    await page.getByRole("button", { name: "Send" }).waitFor();
    await settled(page);
    assert.equal(await page.getByText("my words").count(), 0);
    await leavesNothing(server.home);
  });

  test("survives kill -9 of everything, stays with its project, and follows a rewording", async (t) => {
    const server = await connect(t);
    const { page, browser } = await show(t, server, { ...QUESTION, project_directory: "/a/shop" });
    await write(page);
    await isStored(server.home);
    process.kill(server.pid, "SIGKILL");
    killInboxes(server.home);
    await says(page, /draft is kept/);
    await browser.close();

    const successor = await connect(t, { on: server });
    const other = await show(t, successor, { ...QUESTION, project_directory: "/b/shop" });
    await settled(other.page);
    assert.equal(await other.page.getByText("Restore draft").count(), 0);
    await send(other.page, "no");
    await other.result;

    const reworded = {
      message: "Go now?",
      options: ["Later", "Never"],
      project_directory: "/a/shop",
    };
    const next = await show(t, successor, reworded);
    await says(next.page, /You left a draft on “Go\?”/);
    await press(next.page, "Restore draft");
    await assertWritten(next.page);
  });

  test("left in a closed window outlasts a cancel, and stays gone once discarded", async (t) => {
    const server = await connect(t);
    const { page, result } = await show(t, server, "Go?");
    await page.keyboard.type("my words");
    await page.close();
    await result;
    const second = await show(t, server, "Go?");
    await press(second.page, "Cancel");
    await second.result;

    const third = await show(t, server, "Go?");
    await press(third.page, "Discard");
    await leavesNothing(server.home);
  });

  test("expires after a day, with its files", async (t) => {
    const server = await connect(t);
    const { page } = await show(t, server, QUESTION);
    await write(page);
    await isStored(server.home);
    await server.close();
    await says(page, /agent stopped/);
    const dayBefore = new Date(Date.now() - 25 * 3600_000);
    for (const file of Object.keys(stored(server.home))) utimesSync(file, dayBefore, dayBefore);
    await connect(t, { on: server });
    await leavesNothing(server.home);
  });

  test("survives a send from another window", async (t) => {
    const server = await connect(t);
    const { page, browser, result } = await show(t, server, QUESTION);
    const other = await open(browser, page.url());
    await write(page);
    await isStored(server.home);
    await send(other, "theirs");
    assert.equal(await responseOf(result), "theirs");
    await says(page, /already answered/);
    await isStored(server.home);
    await page.reload();
    await says(page, /already answered/);
    await assertWritten(page);
  });

  test("goes on in the same window when the inbox is killed under it", async (t) => {
    const server = await connect(t);
    const { page, result } = await show(t, server, QUESTION);
    await write(page);
    const [address, [killed]] = [page.url(), inboxes(server.home)];
    killInboxes(server.home);
    await page.keyboard.type(", and more");
    await until(() => page.url() !== address);
    await showing(page, "Go?");
    await until(() => storedText(server.home, "drafts").includes("my words, and more"));
    await assertWaiting(result);
    await page.keyboard.press("Control+Enter");
    const { response, attachments } = (await result).structuredContent;
    assert.deepEqual([response, attachments.length], ["Selected: Later\n\nmy words, and more", 1]);
    await says(page, /Reply sent/);
    assert.ok(server.links().length === 1 && !inboxes(server.home).includes(killed));
  });

  test("that version 0.1.0 left in the browser is taken over and deleted there", async (t) => {
    const env = { FEEDBACK_PORT: await freePort() };
    const server = await connect(t, { env });
    const browser = await profile(t);
    const old = await browser.newPage();
    await old.route("**", (route) => route.fulfill({ body: "" }));
    await old.goto(`http://127.0.0.1:${env.FEEDBACK_PORT}/`);
    // As that version stored it, with its digest of QUESTION.
    await old.evaluate(async () => {
      const minute = Math.floor(Date.now() / 60_000);
      const value = (text: string) =>
        JSON.stringify({ draft: { text, selected: [[1]] }, file_names: ["notes.txt"] });
      localStorage[`askback-draft:aa/1:20dea403214a9338:${minute}:files`] = value("my words");
      localStorage[`askback-draft:bb/2:0123456789abcdef:${minute}:`] = value("on another question");
      localStorage[`askback-draft:cc/3:20dea403214a9338:${minute - 1500}:`] = value("expired");
      const opening = indexedDB.open("askback");
      opening.onupgradeneeded = () =>
        opening.result.createObjectStore("files").put([new File(["notes"], "notes.txt")], "aa/1");
      await new Promise((opened) => opening.addEventListener("success", opened));
      opening.result.close();
    });

    server.ask(QUESTION);
    const page = await open(browser, await server.nextLink());
    await press(page, "Restore draft");
    await assertWritten(page);
    await isStored(server.home);
    assert.equal(
      await page.evaluate(async () => localStorage.length + (await indexedDB.databases()).length),
      0,
    );
    await press(page, "History");
    await page.locator(".entry", { hasText: "on another question" }).waitFor();
    assert.doesNotMatch(storedText(server.home), /expired/);
  });

  test("makes Esc, Cancel and closing ask first, and leaves nothing once discarded", async (t) => {
    const server = await connect(t);
    const { page, result } = await show(t, server, QUESTION);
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
    await leavesNothing(server.home);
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
