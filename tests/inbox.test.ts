// Many askers in one window: the list, the keyboard, the clocks and the history.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";
import {
  assertAccessible,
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
import { inboxes, killInboxes, stored, storedText } from "./support/inbox.ts";
import { command, machine, until } from "./support/machine.ts";
import { model, retouches } from "./support/model.ts";
import { visit } from "./support/page-api.ts";
import { githubToken } from "./support/samples.ts";

after(closeBrowser);

const rows = (page: Page) => page.locator("nav button");
const choose = (page: Page, title: string) => rows(page).filter({ hasText: title }).click();
const scrolled = (page: Page) => page.locator("main").evaluate((main) => main.scrollTop);

describe("the inbox", { concurrency: 3 }, () => {
  test("a new question leaves the one on screen, and its keyboard, alone", async (t) => {
    const first = await connect(t);
    const { page, result } = await show(t, first, "Rename it?");
    assert.equal(await page.locator("nav").count(), 0);
    const place = await page.getByRole("button", { name: "Send" }).boundingBox();
    await type(page, "yes go");
    const other = command(t, first, ["ask"], "# Drop the **production** table?");
    await rows(page).nth(1).getByText("Drop the production table?").waitFor();
    assert.match(await page.title(), /^\(2\) /);
    assert.deepEqual(await page.getByRole("button", { name: "Send" }).boundingBox(), place);
    await assertAccessible(page);
    await page.keyboard.type(" ahead");
    await page.keyboard.press("Control+Enter");
    assert.equal(await responseOf(result), "yes go ahead");

    await showing(page, "Drop the production table?");
    assert.deepEqual([await draftOf(page), await page.locator("nav").count()], ["", 0]);
    await send(page, "no");
    const { stdout, stderr } = await other.done;
    assert.equal(JSON.parse(stdout).response, "no");
    assert.doesNotMatch(stderr, /http/);
    assert.equal(first.links().length, 1);
  });

  test("each question keeps its draft and its place, by mouse or keyboard", async (t) => {
    const server = await connect(t);
    const long = (name: string) => ({
      message: `${name}\n\n${"text\n\n".repeat(200)}`,
      options: ["A", "B"],
    });
    const { page } = await show(t, server, long("One"));
    const [two, three] = [server.ask(long("Two")), server.ask("Three")];
    await type(page, "first");
    await page.keyboard.press("Alt+2");
    await page.locator("main").evaluate((main) => main.scrollTo(0, 1234));
    await choose(page, "Two");
    await showing(page, /^Two/);
    assert.deepEqual(
      [await draftOf(page), await scrolled(page), await page.locator(":checked").count()],
      ["", 0, 0],
    );
    await page.keyboard.type("second");
    await page.keyboard.press("Alt+ArrowUp");
    await showing(page, /^One/);
    assert.deepEqual([await draftOf(page), await scrolled(page)], ["first", 1234]);
    assert.ok(await page.getByLabel("B", { exact: true }).isChecked());

    await page.keyboard.press("Alt+ArrowUp");
    await showing(page, "Three");
    await send(page, "third");
    assert.equal(await responseOf(three), "third");
    await showing(page, /^One/);
    await page.reload();
    await choose(page, "Two");
    await showing(page, /^Two/);
    await page.keyboard.press("Control+Enter");
    assert.equal(await responseOf(two), "second");
  });

  test("twins can be told apart, and names stay text", async (t) => {
    const on = machine(t);
    const folders = ["code/shop", "code/shop", "wt2/shop", "<b>x"];
    mkdirSync(join(on.home, "wt2/shop/.git"), { recursive: true });
    writeFileSync(join(on.home, "wt2/shop/.git/HEAD"), "ref: refs/heads/fix/cart\n");
    for (const folder of folders) {
      const env = { CLAUDE_PROJECT_DIR: join(on.home, folder) };
      (await connect(t, { on, env, name: "claude-code" })).ask("Continue?");
    }
    const page = await open(await profile(t), await on.nextLink());
    await until(async () => (await rows(page).filter({ hasText: "Continue?" }).count()) === 4);
    const names = (await rows(page).allInnerTexts()).map((text) =>
      text.replace(/\s+\d:\d\d\s+Continue\?\s+/, " "),
    );
    assert.deepEqual(names.sort(), [
      "<b>x Claude Code",
      "code/shop Claude Code · #1",
      "code/shop Claude Code · #2",
      "wt2/shop Claude Code · fix/cart",
    ]);
  });

  test("typing that was under way when a question appeared is not sent unasked", async (t) => {
    const server = await connect(t);
    const { page, result } = await show(t, server, "Rename it?");
    const second = server.ask("Drop the production table?");
    await rows(page).nth(1).waitFor();
    await send(page, "yes");
    await result;
    await showing(page, "Drop");
    await page.keyboard.type("and then go ahead", { delay: 80 });
    await page.keyboard.press("Control+Enter");
    await page.getByRole("dialog").getByText("Drop the production table?").waitFor();
    await assertAccessible(page);
    for (const key of ["Control+Enter", "Enter", "Control+Enter"]) await page.keyboard.press(key);
    await assertWaiting(second);
    await press(page, "Yes, send it");
    assert.equal(await responseOf(second), "and then go ahead");
  });

  test("a clock starts when its question is first among its asker's, or is opened", async (t) => {
    const env = { FEEDBACK_TIMEOUT: "5" };
    const patient = await connect(t);
    const { page } = await show(t, patient, "On screen");
    const hasty = await connect(t, { on: patient, env });
    const [one, two, three] = ["One", "Two", "Three"].map((it) =>
      hasty.ask(it).then(() => performance.now()),
    );
    await choose(page, "Three");
    await choose(page, "On screen");
    assert.ok(Math.abs((await three) - (await one)) < 3000);
    assert.ok((await two) - (await one) > 4500);
    await showing(page, "On screen");
  });

  test("closing the window cancels only the question on screen", async (t) => {
    const first = await connect(t);
    const { page, result } = await show(t, first, "One");
    const second = await connect(t, { on: first });
    const [two, three] = [second.ask("Two"), first.ask("Three")];
    await choose(page, "Three");
    await showing(page, "Three");
    await choose(page, "Two");
    await showing(page, "Two");
    await page.close();
    assert.deepEqual((await two).structuredContent, CANCELLED);
    const next = await open(await profile(t), await first.nextLink());
    await send(next, "one");
    await showing(next, "Three");
    await send(next, "three");
    assert.deepEqual([await responseOf(result), await responseOf(three)], ["one", "three"]);
  });

  test("an asker that dies takes its questions, and a draft holds the screen", async (t) => {
    const doomed = await connect(t);
    const { page } = await show(t, doomed, "One");
    doomed.ask("Two");
    (await connect(t, { on: doomed, name: "another" })).ask("Three");
    await rows(page).nth(2).waitFor();
    await type(page, "unsent");
    process.kill(doomed.pid, "SIGKILL");
    await says(page, /agent stopped.*draft is kept/);
    await sleep(2500);
    assert.deepEqual(
      [await page.locator("article").innerText(), await draftOf(page)],
      ["One", "unsent"],
    );
    assert.match(
      (await rows(page).allInnerTexts()).join(),
      /^[^,]*Ended[^,]*One[^,]*,[^,]*Three[^,]*$/,
    );
  });

  test("each asker brings its own model and language", async (t) => {
    const plain = await connect(t);
    const { page } = await show(t, plain, "One");
    const { env } = await model(t, retouches("Yes."));
    (await connect(t, { on: plain, env: { ...env, FEEDBACK_LANGUAGE: "zh" } })).ask("Two");
    assert.equal(await page.getByRole("button", { name: "Tidy" }).count(), 0);
    await choose(page, "Two");
    await showing(page, "Two");
    await page.keyboard.type("ya");
    await press(page, "润色");
    await page.getByRole("dialog").getByText("Yes.").waitFor();
  });

  test("the history is masked, searched, reused and cleared, and stays open", async (t) => {
    const server = await connect(t);
    const options = ["Staging", "Production"];
    const { page, result } = await show(t, server, {
      message: `## Deploy **v2**?\n\nwombat ${githubToken("b")}`,
      options,
    });
    await page.getByLabel("Staging").check();
    await page
      .locator("input[type=file]")
      .setInputFiles({ name: "log.txt", mimeType: "text/plain", buffer: Buffer.from("a") });
    await send(page, `use ${githubToken()}`);
    await press(page, "Send as it is");
    await result;
    const second = server.ask("Lunch?");
    await (await visit(await server.nextLink())).reply("soup");
    await second;
    await until(() => !storedText(server.home).includes("ghp_"));
    await server.close();

    const inbox = command(t, server, ["inbox"]);
    const window = await (await profile(t)).newPage();
    await window.goto(await server.nextLink());
    const entries = window.locator(".entry");
    await entries.nth(1).waitFor();
    await assertAccessible(window);
    await window.getByRole("searchbox").fill("WOMBAT");
    await until(async () => (await entries.count()) === 1);
    assert.match(
      await entries.innerText(),
      /^Deploy v2\?\s+Answered\s+test-agent.*\d:\d\d.*Staging\s+log\.txt\s+use \[REDACTED]/s,
    );

    const again = (await connect(t, { on: server })).ask({
      message: "Again?",
      options: options.toReversed(),
    });
    await rows(window).getByText("Again?").waitFor();
    assert.equal(await window.getByRole("searchbox").inputValue(), "WOMBAT");
    await choose(window, "Again?");
    await press(window, "History");
    await entries
      .filter({ hasText: "Deploy" })
      .getByRole("button", { name: "Use this reply" })
      .click();
    await showing(window, "Again?");
    await window.keyboard.press("Control+Enter");
    assert.equal(await responseOf(again), "Selected: Staging\n\nuse [REDACTED]");

    await press(window, "History");
    await entries.nth(2).waitFor();
    await press(window, "Clear history");
    await window.getByText("No earlier questions yet.").waitFor();
    assert.deepEqual(stored(server.home), {});
    await window.close();
    assert.equal((await inbox.done).code, 0);
    await until(() => !inboxes(server.home).length, 10_000);
  });

  test("with FEEDBACK_INBOX=off an asker keeps to itself and stores nothing", async (t) => {
    const env = { FEEDBACK_INBOX: "off" };
    const server = await connect(t, { env });
    const { page, result } = await show(t, server, "One");
    const other = await show(t, await connect(t, { on: server, env }), "Two");
    await type(page, "my words");
    await settled(page);
    await page.reload();
    await until(async () => (await draftOf(page)) === "my words");
    await page.keyboard.press("Control+Enter");
    assert.equal(await responseOf(result), "my words");
    await type(other.page, "unsent");
    await settled(page);
    assert.deepEqual([stored(server.home), inboxes(server.home)], [{}, []]);
  });

  test("is shared under a long home, and works with none or an unusable one", async (t) => {
    const on = machine(t);
    const browser = join(on.home, "browser");
    writeFileSync(browser, `#!/bin/sh\necho "$1" >>"${on.env.RECORDED_LINKS}"\n`, { mode: 0o755 });
    const long = join(on.home, "long".repeat(30));
    mkdirSync(long);
    mkdirSync(join(on.home, "blocked"));
    writeFileSync(join(on.home, "blocked/.local"), "");
    for (const HOME of [long, join(on.home, "missing"), join(on.home, "blocked")]) {
      const result = (await connect(t, { on, env: { HOME, FEEDBACK_BROWSER: browser } })).ask(
        "Go?",
      );
      await (await visit(await on.nextLink())).reply("yes");
      assert.equal(await responseOf(result), "yes");
      assert.equal(inboxes(HOME).length, HOME === long ? 1 : 0);
    }
    await until(() => !inboxes(long).length, 10_000);
  });
});

describe("an asker's own clock", { concurrency: 2 }, () => {
  test("keeps added time across a killed inbox", async (t) => {
    const server = await connect(t, { env: { FEEDBACK_TIMEOUT: "5" } });
    const result = server.ask("Go?");
    const page = await open(await profile(t), await server.nextLink());
    await press(page, "+5 min");
    await page.getByText(/^5:0\d$/).waitFor();
    killInboxes(server.home);
    await assertWaiting(result, 7000);
    await send(page, "in time");
    assert.equal(await responseOf(result), "in time");
  });

  test("ends the wait when the inbox falls silent", async (t) => {
    const server = await connect(t, { env: { FEEDBACK_TIMEOUT: "5" } });
    const result = server.ask("Go?");
    await open(await profile(t), await server.nextLink());
    process.kill(inboxes(server.home)[0], "SIGSTOP");
    assert.equal((await result).structuredContent.timedOut, true);
  });
});
