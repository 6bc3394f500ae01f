// The page around the message: copying, settings, layout, accessibility, images and Firefox.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import {
  assertAccessible,
  closeBrowser,
  copied,
  draftOf,
  findProgram,
  open,
  press,
  profile,
  says,
  send,
  show,
} from "./support/browser.ts";
import { connect, responseOf } from "./support/client.ts";
import { machine, ROOT, until } from "./support/machine.ts";
import { githubToken } from "./support/samples.ts";

after(closeBrowser);

const EXAMPLE = readFileSync(join(ROOT, "examples/review.md"), "utf8");
const CROWDED = {
  message: EXAMPLE.repeat(3),
  questions: Array.from({ length: 10 }, (_, q) => ({
    question: `Question ${q} ${"long ".repeat(20)}`,
    options: Array.from({ length: 30 }, (_, o) => `Option ${o}`),
    multiSelect: q % 2 === 1,
  })),
};

describe("the page", { concurrency: 2 }, () => {
  test("copies the message, its plain text and its code, and shows its source", async (t) => {
    const message = "**Bold** <b\n\n```sh\nls  -l <x>\n```\n";
    const { page } = await show(t, await connect(t), message);
    const fromMenu = (item: string) =>
      copied(page, () => press(page, "Copy").then(() => press(page, item)));
    assert.equal(await fromMenu("Copy as Markdown"), message);
    assert.match(await fromMenu("Copy as plain text"), /^Bold <b\n\n.*ls {2}-l <x>/s);
    assert.match(await copied(page, () => press(page, "Copy code")), /^ls {2}-l <x>\n?$/);
    await says(page, /Copied/);
    await press(page, "View source");
    assert.equal((await page.locator("main > .other-view").innerText()).trim(), message.trim());
    assert.equal(await page.locator("article").isVisible(), false);
    await page.keyboard.press("Escape");
    await page.locator("article").waitFor();
  });

  test("remembers its settings and size across processes; a damaged file gives defaults", async (t) => {
    const on = machine(t, { FEEDBACK_THEME: "light" });
    const file = join(on.home, ".config/askback/preferences.json");
    const look = async () => {
      const { page } = await show(
        t,
        await connect(t, { on, env: { FEEDBACK_INBOX: "off" } }),
        "Go?",
      );
      const root = page.locator("html");
      return {
        page,
        shown: [await root.getAttribute("lang"), await root.getAttribute("data-theme")],
      };
    };
    const { page } = await look();
    for (const name of ["Settings", "Dark", "中文"]) await press(page, name);
    await page.getByRole("button", { name: "发送" }).waitFor();
    await page.setViewportSize({ width: 640, height: 480 });
    await until(() =>
      /"zh".*"width": 640/s.test(readFileSync(file, { encoding: "utf8", flag: "a+" })),
    );
    assert.deepEqual((await look()).shown, ["zh-CN", "dark"]);
    writeFileSync(file, '{"theme": "da');
    assert.deepEqual((await look()).shown, ["en", "light"]);
  });

  test("follows the browser's language unless one is set", async (t) => {
    for (const [env, name] of [
      [{}, "发送"],
      [{ FEEDBACK_LANGUAGE: "en" }, "Send"],
    ] as const) {
      const server = await connect(t, { env });
      server.ask("Go?");
      const page = await open(await profile(t, { locale: "zh-TW" }), await server.nextLink());
      await page.getByRole("button", { name, exact: true }).waitFor();
    }
  });

  test("keeps the message, the reply box and Send on screen at any size", async (t) => {
    const { page } = await show(t, await connect(t), CROWDED);
    await page.locator("textarea[name=reply]").fill("line\n".repeat(100));
    const file = (n: number) => ({
      name: `${"long".repeat(20)}${n}`,
      mimeType: "text/plain",
      buffer: Buffer.from("a"),
    });
    await page
      .locator("input[type=file]")
      .setInputFiles(Array.from({ length: 10 }, (_, n) => file(n)));
    await until(async () => (await page.locator(".file").count()) === 10);
    for (const [width, height] of [
      [400, 400],
      [400, 700],
      [900, 700],
      [2560, 1440],
    ]) {
      await page.setViewportSize({ width, height });
      for (const selector of ["main", "textarea[name=reply]", "button.primary", ".settings"]) {
        const box = (await page.locator(selector).boundingBox()) ?? assert.fail(selector);
        const fits =
          box.x >= 0 && box.x + box.width <= width && box.y >= 0 && box.y + box.height <= height;
        assert.ok(
          fits && box.height >= 30,
          `${selector} at ${width}x${height}: ${JSON.stringify(box)}`,
        );
      }
    }
  });

  for (const [colorScheme, locale] of [
    ["light", "en-US"],
    ["dark", "zh-CN"],
  ] as const) {
    test(`has no accessibility violation in any state: ${colorScheme}, ${locale}`, async (t) => {
      const server = await connect(t, { env: { FEEDBACK_TIMEOUT: "120" } });
      const abort = new AbortController();
      const options = [{ label: "Yes", description: "Apply it" }, "No"];
      const first = server.ask("Earlier");
      const browser = await profile(t, { colorScheme, locale });
      const page = await open(browser, await server.nextLink());
      server.ask(
        { message: `${EXAMPLE}\n![chart](http://127.0.0.1:9/c.png)`, options },
        { signal: abort.signal },
      );
      server.ask("Later");
      await page.locator("nav").waitFor();
      await send(page, "ok");
      await first;
      await page.getByLabel("Yes").check();
      await page.locator("input[type=file]").setInputFiles(join(ROOT, "LICENSE"));
      await page.locator("textarea[name=reply]").fill(githubToken());
      await assertAccessible(page);
      for (const [opener, content] of [
        [".icon.settings", ".menu"],
        [".icon.copy", ".menu"],
        [".icon.history", ".entry"],
        [".bar .quiet", "dialog .danger"],
        [".bar .primary", ".secret"],
      ]) {
        await page.click(opener);
        await page.locator(content).waitFor();
        await assertAccessible(page);
        await page.keyboard.press("Escape");
      }
      abort.abort();
      await page.locator(".notice").waitFor();
      await assertAccessible(page);
    });
  }

  test("loads a remote image only on its own button, with a retry", async (t) => {
    const requests: string[] = [];
    const site = createServer((request, response) => {
      requests.push(`${request.url} ${request.headers.referer}`);
      response.writeHead(requests.length === 1 ? 500 : 200, { "content-type": "image/svg+xml" });
      response.end(
        requests.length === 1
          ? ""
          : '<svg xmlns="http://www.w3.org/2000/svg" width="3000" height="30"/>',
      );
    }).listen(0, "127.0.0.1");
    t.after(() => void site.close().closeAllConnections());
    await once(site, "listening");
    const base = `http://127.0.0.1:${(site.address() as AddressInfo).port}`;
    const { page, browser } = await show(
      t,
      await connect(t),
      `![one](${base}/1) ![two](${base}/2) <${base}/link>`,
    );
    await page.keyboard.type("draft");
    const placeholder = page.locator(".remote-image").first();
    await placeholder.getByText(/reveals your IP address/).waitFor();
    assert.deepEqual(requests, []);
    await placeholder.getByRole("button", { name: "Load image" }).click();
    await placeholder.getByRole("button", { name: "Retry" }).click();
    const box = await page.getByRole("img", { name: "one" }).boundingBox();
    assert.ok(box && box.width < 900);
    assert.deepEqual(requests, ["/1 undefined", "/1 undefined"]);

    await Promise.all([browser.waitForEvent("page"), page.getByRole("link").click()]);
    assert.equal(await draftOf(page), "draft");
  });

  test("keeps the selection and moves no text when colours come late", async (t) => {
    const server = await connect(t);
    server.ask('```rust\nfn main() { let s = "中😀"; }\nfn other() {}\n```\n\nEnd');
    const page = await (await profile(t)).newPage();
    const colours = Promise.withResolvers<void>();
    await page.route("**/colours", (route) => colours.promise.then(() => route.continue()));
    // Takes the colours out again if they were ready in time for the first response.
    const link = await server.nextLink();
    const address = new URL(
      (await fetch(link, { redirect: "manual" })).headers.get("location") ?? "",
      link,
    ).href;
    await page.route(address, async (route) => {
      const response = await route.fetch();
      const body = (await response.text()).replace(
        '"colours_follow":false',
        '"colours_follow":true',
      );
      await route.fulfill({ response, body: body.replace(/<\/?span[^>]*>/g, "") });
    });
    await page.goto(address);
    await page.locator("textarea:focus").waitFor();
    await page.locator("pre code").evaluate((code) => {
      getSelection()?.setBaseAndExtent(code.childNodes[0], 35, code.childNodes[0], 5);
    });
    const look = () =>
      page.evaluate(() => {
        const { x, y, width, height } =
          getSelection()?.getRangeAt(0).getBoundingClientRect() ?? new DOMRect();
        return [String(getSelection()), ...[x, y, width, height].map(Math.round)];
      });
    const before = await look();
    colours.resolve();
    await page.locator("pre code span").first().waitFor();
    assert.deepEqual(await look(), before);
  });

  test("says what it needs when scripts are off", async (t) => {
    const server = await connect(t);
    server.ask("Go?");
    const page = await (await profile(t)).newPage();
    await page.route("**/loader.js", (route) => route.abort());
    await page.goto(await server.nextLink());
    const note = () =>
      getComputedStyle(document.querySelector("footer") as Element, "::after").content;
    assert.equal(await page.locator("article").innerText(), "Go?");
    await until(async () => /needs JavaScript/.test(await page.evaluate(note)));
  });

  test("makes the round trip in Firefox", async (t) => {
    const server = await connect(t);
    const executablePath = process.env.FIREFOX ?? findProgram("firefox-esr", "firefox");
    const firefox = await puppeteer.launch({ browser: "firefox", executablePath });
    t.after(() => firefox.close());
    const [page, second] = [await firefox.newPage(), await firefox.newPage()];
    const load = async (page: typeof second) => {
      await page.bringToFront();
      await page.goto(await server.nextLink());
      await page.waitForFunction(() => document.activeElement?.tagName === "TEXTAREA");
    };
    const result = server.ask(EXAMPLE);
    await load(page);
    await page.waitForSelector("article pre span");
    await sleep(900);
    await page.keyboard.type("from Firefox 火狐");
    await page.click("button.primary");
    assert.equal(await responseOf(result), "from Firefox 火狐");

    const closed = server.ask("Close me");
    await load(second);
    await sleep(1000);
    await second.close();
    assert.equal((await closed).content[0].text, "User cancelled");
  });
});
