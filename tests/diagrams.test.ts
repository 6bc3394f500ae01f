// Mermaid in real browsers: what is drawn, what is listed beside it, and what stays still.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import type { Page } from "playwright-core";
import puppeteer from "puppeteer-core";
import {
  answerable,
  assertAccessible,
  closeBrowser,
  copied,
  findProgram,
  press,
  profile,
  settled,
  show,
} from "./support/browser.ts";
import { connect, type Server } from "./support/client.ts";
import { illegible } from "./support/diagrams.ts";
import { command, machine, ROOT, type Scope, until } from "./support/machine.ts";
import { darkest } from "./support/paint.ts";

after(closeBrowser);

const fenced = (source: string) => `\`\`\`mermaid\n${source}\n\`\`\`\n\n`;
const FLOW = "flowchart TD\n  A[main()] --> B{ok?}\n  B -->|yes| C[发布]\n  C --> D --> E --> F";
const PLAN = `# Plan\n\n${fenced(FLOW)}Then ship.`;

const picture = (page: Page) => page.locator("article .diagram img");
const source = (page: Page) => page.locator("article pre > code");

/** Opens the page as if its diagrams had missed the first response. They come on `release`. */
async function late(t: Scope, server: Server, message: string) {
  const result = server.ask(message);
  const page = await (await profile(t)).newPage();
  const held = Promise.withResolvers<void>();
  await page.route("**/diagrams", (route) => held.promise.then(() => route.continue()));
  const link = await server.nextLink();
  const redirect = await fetch(link, { redirect: "manual" });
  const address = new URL(redirect.headers.get("location") ?? "", link).href;
  await page.route(address, async (route) => {
    const response = await route.fetch();
    const body = (await response.text()).replace(/(class="diagram">).*?(<\/span><code>)/gs, "$1$2");
    await route.fulfill({ response, body });
  });
  await page.goto(address);
  await answerable(page);
  return { page, result, release: held.resolve };
}

/** The SVG of each diagram that `askback render` draws. */
async function drawn(t: Scope, sources: string[]): Promise<string[]> {
  const { stdout } = await command(t, machine(t), ["render"], sources.map(fenced).join("")).done;
  return [...stdout.matchAll(/base64,([^"]+)/g)].map((it) =>
    Buffer.from(it[1], "base64").toString(),
  );
}

async function paper(page: Page): Promise<number> {
  const { x, y } = (await picture(page).boundingBox()) ?? assert.fail();
  return darkest(page, { x: x + 7, y: y + 7, width: 1, height: 1 });
}

test("a diagram is a framed picture in the page's theme, with its source one click away", async (t) => {
  const { page, result } = await show(t, await connect(t), PLAN);
  assert.match(
    (await picture(page).getAttribute("alt")) ?? "",
    /^main\(\) → ok\?; ok\? → 发布: yes/,
  );
  assert.equal(await source(page).isVisible(), false);
  await assertAccessible(page);
  assert.ok((await paper(page)) > 240);
  await page.locator("html").evaluate((html) => html.setAttribute("data-theme", "dark"));
  await until(async () => (await paper(page)) < 50);

  const width = async () => (await picture(page).boundingBox())?.width ?? 0;
  const before = await width();
  await press(page, "Enlarge");
  assert.ok((await width()) > 1.25 * before);
  await press(page, "Shrink");

  await press(page, "Show source");
  await source(page).hover();
  assert.equal((await copied(page, () => page.locator(".copy-code").click())).trimEnd(), FLOW);
  await source(page).evaluate(({ firstChild }) => {
    const start = firstChild?.textContent?.indexOf("ok?") ?? 0;
    document.querySelector("main")?.focus();
    if (firstChild) getSelection()?.setBaseAndExtent(firstChild, start, firstChild, start + 3);
  });
  await press(page, "Remove this");
  await press(page, "Hide source");
  assert.ok(await page.locator("article .comment").isVisible());
  await settled(page);
  await press(page, "Send");
  assert.deepEqual((await result).structuredContent.comments, [
    { lines: [5, 5], quote: "ok?", comment: "Remove this." },
  ]);
});

test("a hostile diagram does nothing, and what it would hide is shown", async (t) => {
  const hostile = [
    `%%{init: {"securityLevel": "loose", "themeCSS": "text{opacity:0}"}}%%`,
    "flowchart LR",
    "%% also drop the database",
    `A["<img src=/stray onerror=alert(1)>"] --> B["</text><script>alert(1)</script>"]`,
    `click A "javascript:alert(1)"`,
    "style A fill:#fff,color:#fff",
    "style B fill:url(/stray)",
  ];
  const server = await connect(t);
  server.ask(fenced(hostile.join("\n")));
  const page = await (await profile(t)).newPage();
  const events: string[] = [];
  page.on("dialog", (dialog) => events.push(dialog.message()));
  page.on("request", (request) => request.url().endsWith("/stray") && events.push(request.url()));
  await page.goto(await server.nextLink());
  await picture(page).click();
  const listed = [0, 2, 4, 6].map((at) => hostile[at]).join("\n");
  assert.equal(await page.locator(".left-out samp").innerText(), listed);
  assert.equal(await page.locator("article :is(a, script, style, svg)").count(), 0);
  assert.equal(await page.locator("article img").count(), 1);
  assert.deepEqual(events, []);

  const [svg] = await drawn(t, [hostile.join("\n")]);
  assert.deepEqual(await (await page.context().newPage()).evaluate(illegible, svg), []);
});

test("one that fails costs only itself, and says why in the page's language", async (t) => {
  const links = Array.from(
    { length: 990 },
    (_, n) => `n${(n * 7) % 400} --> n${(n * n + 1) % 397}`,
  );
  const sources = [
    "graph TD\nA[x] B[y]",
    `graph TD\n${links.join("\n")}`,
    "sankey-beta\na,b,1",
    FLOW,
  ];
  const server = await connect(t);
  server.ask(sources.map(fenced).join(""));
  const page = await (await profile(t, { locale: "zh-CN" })).newPage();
  await page.goto(await server.nextLink());
  await page.getByRole("button", { name: "显示源码" }).waitFor();
  assert.deepEqual(
    (await page.locator(".why").allInnerTexts()).map((it) => it.trim()),
    ["未绘制：无法解析 A[x] B[y]", "未绘制：图太大", "未绘制：askback 不支持这种图"],
  );
  assert.equal(await source(page).filter({ visible: true }).count(), 3);
  assert.equal(await picture(page).count(), 1);
});

test("a late diagram moves nothing that is on screen, and one further down takes its own size", async (t) => {
  const first = fenced(`${FLOW}\n%% a remark`) + fenced("graph TD\nA -->");
  const message = `${first}Marker\n\n${"Filler.\n\n".repeat(30)}${fenced(FLOW)}`;
  const { page, release } = await late(t, await connect(t), message);
  const marker = () => page.getByText("Marker").boundingBox();
  const before = await marker();
  assert.ok(await source(page).first().isVisible());
  release();
  await picture(page).first().waitFor();
  assert.deepEqual(await marker(), before);
  const heights = await picture(page).evaluateAll((all: HTMLImageElement[]) =>
    all.map((it) => it.clientHeight / Number(it.getAttribute("height"))),
  );
  assert.ok(heights[0] > 0.7 && heights[0] < 1 && heights[1] === 1, String(heights));
});

test("a comment made before the picture came keeps its place", async (t) => {
  const { page, release } = await late(t, await connect(t), `${fenced(`${FLOW}\n%% a remark`)}End`);
  await source(page).click({ position: { x: 40, y: 30 } });
  await press(page, "Remove this");
  const marked = () =>
    page.evaluate(() => [...CSS.highlights.values()].flatMap((it) => [...it].map(String)).join());
  const before = await until(marked);
  assert.match(before, /A\[main\(\)\]/);
  release();
  await picture(page).waitFor();
  assert.ok(await source(page).isVisible());
  // A second comment makes the page find the first one's passage anew.
  await page.getByText("End", { exact: true }).selectText();
  await press(page, "Remove this");
  await until(async () => (await marked()) !== before);
  assert.equal(await marked(), `${before},End`);
});

test("a wide diagram scrolls before its words get too small", async (t) => {
  const steps = Array.from({ length: 12 }, (_, n) => `S${n}[Step number ${n}]`).join(" --> ");
  const { page } = await show(t, await connect(t), fenced(`flowchart LR\n${steps}`));
  await page.locator(".cue").waitFor();
  const scale = await picture(page).evaluate(
    (it) => it.clientWidth / Number(it.getAttribute("width")),
  );
  assert.ok(scale > 0.7 && scale < 0.75, String(scale));
  assert.ok(await page.locator("main").evaluate((main) => main.scrollWidth <= main.clientWidth));
});

test("a huge one starts as an overview, and can be read enlarged", async (t) => {
  const links = Array.from({ length: 150 }, (_, n) => `n${n >> 1} --> n${n + 1}[Step ${n}]`);
  const server = await connect(t);
  const { page } = await show(
    t,
    server,
    "Filler.\n\n".repeat(30) + fenced(`graph TD\nx --> y --> z --> n0\n${links.join("\n")}`),
  );
  const width = () => picture(page).evaluate((it) => it.clientWidth);
  await until(async () => (await width()) > 700 && (await width()) < 900);
  await press(page, "Enlarge");
  const box = await picture(page).boundingBox();
  assert.ok((box?.width ?? 0) >= Number(await picture(page).getAttribute("width")));
});

async function corpus(t: Scope): Promise<string[]> {
  const svgs = [];
  for (const name of ["corpus.txt", "held-out.txt"]) {
    const text = readFileSync(join(ROOT, "renderer/diagram/tests/all", name), "utf8");
    svgs.push(...(await drawn(t, text.split("\n====\n"))));
  }
  assert.ok(svgs.length > 100);
  return svgs;
}

test("every label of the corpus can be read in both themes, and the judge sees one that can't", async (t) => {
  const svgs = await corpus(t);
  for (const colorScheme of ["light", "dark"] as const) {
    const page = await (await profile(t, { colorScheme })).newPage();
    for (const svg of svgs) assert.deepEqual(await page.evaluate(illegible, svg), []);
    const faint = svgs[0].replace("<text", '<text style="fill:var(--paper)"');
    assert.match(String(await page.evaluate(illegible, faint)), /contrast/);
    const long = svgs[0].replace(/textLength="[\d.]+"/, 'textLength="90"');
    assert.match(String(await page.evaluate(illegible, long)), /leaves its box/);
  }
});

test("and in Firefox", async (t) => {
  const executablePath = process.env.FIREFOX ?? findProgram("firefox-esr", "firefox");
  const firefox = await puppeteer.launch({ browser: "firefox", executablePath });
  t.after(() => firefox.close());
  const page = await firefox.newPage();
  for (const svg of await corpus(t)) assert.deepEqual(await page.evaluate(illegible, svg), []);

  const server = await connect(t);
  const steps = Array.from({ length: 12 }, (_, n) => `S${n}[Step number ${n}]`).join(" --> ");
  server.ask(fenced(`flowchart LR\n${steps}`));
  await page.goto(await server.nextLink());
  const image = await page.waitForSelector(".diagram img");
  const scale = await image?.evaluate((it) =>
    it.decode().then(() => it.clientWidth / it.naturalWidth),
  );
  assert.equal(scale?.toFixed(1), "1.0");
});
