// Every word can be seen: generated messages in real browsers, and the page's cue for what can't yet.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { Page } from "playwright-core";
import puppeteer from "puppeteer-core";
import {
  closeBrowser,
  copied,
  findProgram,
  open,
  press,
  profile,
  says,
  send,
  show,
} from "./support/browser.ts";
import { connect, responseOf } from "./support/client.ts";
import { until } from "./support/machine.ts";
import { generate } from "./support/messages.ts";
import { svg } from "./support/samples.ts";
import { unreadable } from "./support/sight.ts";

after(closeBrowser);

const FIRST_SEED = 1000 * Number(process.env.ASKBACK_SEED ?? 1);
const LONG = "A paragraph.\n\n".repeat(60);
const WIDE = `${"| word ".repeat(30)}|\n${"|-".repeat(30)}|\n\n`;

/** Each starts with its seed, by which the test knows that it is on screen. */
function samples(first: number, count: number) {
  return Array.from({ length: count }, (_, index) => {
    const { message, words } = generate(first + index);
    return {
      title: `Seed ${first + index}.`,
      message: `Seed ${first + index}.\n\n${message}`,
      words,
    };
  });
}

const isShown = (title: string) => document.querySelector("article")?.textContent.startsWith(title);
const isSettled = async () => {
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  await Promise.all([document.fonts.ready, ...[...document.images].map((it) => it.decode())]);
};

for (const [offset, colorScheme] of (["light", "dark"] as const).entries()) {
  test(`every word of a generated message can be read in Chromium's ${colorScheme} theme`, async (t) => {
    const server = await connect(t);
    const messages = samples(FIRST_SEED + 100 * offset, 40);
    for (const { message } of messages) server.ask(message);
    const page = await open(await profile(t, { colorScheme }), await server.nextLink());
    const faults: string[] = [];
    for (const { title, words } of messages) {
      await page.waitForFunction(isShown, title);
      for (const width of [340, 450, 900, 1400]) {
        await page.setViewportSize({ width, height: 700 });
        await page.evaluate(isSettled);
        const found = await page.evaluate(unreadable, words);
        faults.push(...found.map((fault) => `${title} At ${width}, ${fault}`));
      }
      await page.keyboard.press("Alt+ArrowDown");
    }
    assert.deepEqual(faults, []);
  });
}

test("and in Firefox", async (t) => {
  const server = await connect(t);
  const messages = samples(FIRST_SEED + 200, 16);
  for (const { message } of messages) server.ask(message);
  const executablePath = process.env.FIREFOX ?? findProgram("firefox-esr", "firefox");
  const firefox = await puppeteer.launch({ browser: "firefox", executablePath });
  t.after(() => firefox.close());
  const page = await firefox.newPage();
  await page.goto(await server.nextLink());
  const faults: string[] = [];
  for (const [index, { title, words }] of messages.entries()) {
    await page.locator(`nav button:nth-of-type(${index + 1})`).click();
    await page.waitForFunction(isShown, {}, title);
    for (const width of [450, 900]) {
      await page.setViewport({ width, height: 700 });
      await page.evaluate(isSettled);
      const found = await page.evaluate(unreadable, words);
      faults.push(...found.map((fault) => `${title} At ${width}, ${fault}`));
    }
  }
  assert.deepEqual(faults, []);
});

test("the judge of those tests sees what hides a word", async (t) => {
  const { page } = await show(t, await connect(t), "w0x\n\nw1x\n\nw2x\n\nw3x\n\nw4x");
  await page.locator("article p").evaluateAll(([faint, tiny, under, over, aside]) => {
    faint.style.color = "#ccc";
    tiny.style.fontSize = "6px";
    over.style.cssText = `position: relative; margin-top: -${under.clientHeight + 12}px`;
    aside.style.marginLeft = "-200px";
  });
  const faults = await page.evaluate(unreadable, ["w0x", "w1x", "w2x", "w3x", "w4x", "w5x"]);
  assert.match(
    faults.join(),
    /^w0x has a contrast.*w1x is too small.*w2x is under.*w4x is under.*w5x is missing$/,
  );
});

async function cueSays(page: Page, words: RegExp | undefined): Promise<void> {
  const cue = page.locator(".cue");
  await (words ? cue.getByText(words).waitFor() : cue.waitFor({ state: "detached" }));
}

test("a cue by Send says what is below or to the side, leads there, and blocks nothing", async (t) => {
  const { page, result } = await show(t, await connect(t), WIDE + LONG);
  await cueSays(page, /below and to the side/);
  const scrolled = () => page.locator("main").evaluate((main) => main.scrollTop);
  await page.keyboard.press("PageDown");
  const place = await until(scrolled);
  await press(page, "View source");
  await page.locator(".other-view pre").waitFor();
  await page.keyboard.press("PageDown");
  await press(page, "View source");
  await until(async () => (await scrolled()) === place);

  await page.locator("main").evaluate((main) => main.scrollTo(0, 1e6));
  await cueSays(page, /^↔ More to the side/);
  await page.locator(".cue").click();
  await until(() => page.locator("table").evaluate((table) => table.scrollLeft));
  await page.locator("table").evaluate((table) => table.scrollTo(1e6, 0));
  await cueSays(page, /^↓ More below$/);
  await page.locator("main").evaluate((main) => main.scrollTo(0, 1e6));
  await cueSays(page, undefined);
  await page.setViewportSize({ width: 900, height: 500 });
  await cueSays(page, /More below/);
  await send(page, "ok");
  assert.equal(await responseOf(result), "ok");
});

test("the cue counts the questions below the fold", async (t) => {
  const questions = [1, 2, 3, 4].map((n) => ({ question: `Question ${n}?`, options: ["a", "b"] }));
  const { page } = await show(t, await connect(t), { message: LONG, questions });
  await cueSays(page, /4 questions below/);
  await page.locator(".cue").click();
  await cueSays(page, undefined);
});

for (const [width, height] of [
  [400, 600],
  [450, 350],
  [320, 480],
]) {
  test(`at ${width}×${height} the message has half the height, and Send is in reach`, async (t) => {
    const server = await connect(t, { env: { LLM_API_BASE: "http://127.0.0.1:9/v1" } });
    const options = ["Apply all of it", "Apply only the first part", "Leave it for now"];
    const { page } = await show(t, server, { message: LONG, options });
    await page.setViewportSize({ width, height });
    const check = async (state: string) => {
      await cueSays(page, /below/);
      const main = await page.locator("main").boundingBox();
      const button = await page.getByRole("button", { name: "Send", exact: true }).boundingBox();
      assert.ok(main && main.height >= height / 2, `${state}: ${main?.height} for the message`);
      assert.ok(
        button && button.y + button.height <= height && button.x + button.width <= width,
        state,
      );
    };
    await check("at first");
    await page.locator("textarea").fill("A long reply.\n".repeat(30));
    await check("with a long reply");
    server.ask("Another?");
    await page.locator("nav").waitFor();
    await check("with a list");
    const file = (n: number) => ({
      name: `${n}.txt`,
      mimeType: "text/plain",
      buffer: Buffer.from("a"),
    });
    await page.setInputFiles("input[type=file]", [1, 2, 3, 4, 5].map(file));
    await page.locator(".file").nth(4).waitFor();
    await check("with files too");
  });
}

test("a picture has a label and paper behind it, is no link, and can be enlarged", async (t) => {
  const lines = svg(`<path d="M0 0 99 3000" stroke="black"/>`, 'width="99" height="3000"');
  const server = await connect(t);
  server.ask(`[![Send](${lines})](https://example.test)\n\n> [!WARNING]\n> Go?`);
  const page = await open(
    await profile(t, { colorScheme: "dark", locale: "zh-CN" }),
    await server.nextLink(),
  );
  const look = () =>
    page.locator("article img").evaluate((image) => ({
      label: getComputedStyle(image.parentElement as Element, "::before").content,
      paper: getComputedStyle(image).backgroundColor,
      isLink: image.closest("a") !== null,
      height: image.clientHeight,
    }));
  assert.deepEqual(await look(), {
    label: '"图片"',
    paper: "rgb(255, 255, 255)",
    isLink: false,
    height: 350,
  });
  await press(page, "放大");
  assert.equal((await look()).height, 3000);
  assert.equal(await page.locator(".alert .title").innerText(), "警告");
});

test("a review table fits, and a drawing keeps its shape", async (t) => {
  const path = "packages/billing-service/src/invoices/generators/monthly_report.ts";
  const row = `| \`${path}\` | ${path}:120 | 高风险 | 这里的重试逻辑会导致重复扣款，需要加幂等键 | Fix it before the release |\n`;
  const box = `┌${"─".repeat(112)}┐\n│${" ".repeat(112)}│\n└${"─".repeat(112)}┘`;
  const message = `| File | Caller | 级别 | 问题 | Next |\n|-|-|-|-|-|\n${row.repeat(3)}\n~~~\n${box}\n~~~`;
  const { page } = await show(t, await connect(t), message);
  assert.ok(await page.locator("table").evaluate((it) => it.scrollWidth <= it.clientWidth));
  const widths = await page.locator("td").evaluateAll((cells) => cells.map((it) => it.clientWidth));
  assert.ok(Math.min(...widths) > 55, `${widths}`);
  assert.ok(((await page.locator("pre code").boundingBox())?.height ?? 99) < 50);
});

test("right-to-left blocks are mirrored, and their code is not", async (t) => {
  const { page } = await show(
    t,
    await connect(t),
    "- [ ] احذف الملفات `.env` ثم ./build/ الآن\n\n|الاسم|القيمة|\n|-|-|\n|أ|ب|",
  );
  const xs = await page.locator("article").evaluate((article) => {
    const walker = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
    const lefts: Record<string, number[]> = {};
    while (walker.nextNode()) {
      const node = walker.currentNode as Text;
      lefts[node.data.trim()] = [0, node.length - 1].map((at) => {
        const range = new Range();
        range.setStart(node, at);
        range.setEnd(node, at + 1);
        return range.getBoundingClientRect().x;
      });
    }
    return {
      ...lefts,
      box: [article.querySelector("input")?.getBoundingClientRect().x ?? 0],
    } as typeof lefts;
  });
  const fromRight = [
    xs.box[0],
    xs["احذف الملفات"][0],
    ...xs[".env"].reverse(),
    ...xs["./build/"].reverse(),
  ];
  assert.deepEqual(
    fromRight,
    fromRight.toSorted((a, b) => b - a),
  );
  assert.ok(xs.box[0] > 800 && xs.الاسم[0] > 800 && xs.الاسم[0] > xs.القيمة[0]);
});

test("formulas are typeset in the page's own font, and copying gives what was written", async (t) => {
  const prose =
    "So $\\hat{x}_{t} = x^*$ holds:\n$$\n\\left(\\frac{a}{b}\\right)\n$$\nand $\\phantom{c}$ too.";
  const code = `a\n${"\n".repeat(9)}b\u202E\n`;
  const { page } = await show(t, await connect(t), `${prose}\n\n~~~\n${code}~~~`);
  assert.equal(await page.locator("article math").count(), 2);
  await until(() => page.evaluate(() => [...document.fonts].every((it) => it.status === "loaded")));
  const copyOf = (selector: string) =>
    copied(page, async () => {
      await page.locator("main").focus();
      await page.locator(selector).selectText();
      await page.keyboard.press("Control+c");
    });
  assert.equal(await copyOf("article p"), prose);
  await page.keyboard.press("Escape");
  assert.equal(
    await copied(page, () => press(page, "Copy code")),
    code.replace("\u202E", "⟦U+202E⟧"),
  );
  await says(page, /Hidden characters were copied as/);
});

test("a huge line is copied without the breaks that it is shown with", async (t) => {
  const line = "0123456789".repeat(50_000);
  for (const message of [line, `~~~\n${line}\n~~~`]) {
    const { page } = await show(t, await connect(t), message);
    await page.locator("main").focus();
    await page.locator("article").selectText();
    assert.ok((await copied(page, () => page.keyboard.press("Control+c"))).trimEnd() === line);
  }
});
