// Messages in real Chromium: hostile ones, huge ones, and ones that exhaust the sandbox.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { after, type TestContext, test } from "node:test";
import type { Page } from "playwright-core";
import {
  assertAccessible,
  closeBrowser,
  open,
  profile,
  send,
  settled,
  show,
} from "./support/browser.ts";
import { connect } from "./support/client.ts";
import { BINARY, command, machine, until } from "./support/machine.ts";
import { usage } from "./support/raw.ts";
import { svg } from "./support/samples.ts";

after(closeBrowser);

const fence = (language: string, code: string) => `~~~${language}\n${code}\n~~~\n`;
const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join("");

/** Needs more than the sandbox's 10 MiB of output. */
const TOO_MUCH_OUTPUT = "www.a.bc\n\n".repeat(99_000);

/** A site that counts who connects to it. */
async function site(t: TestContext) {
  const server = createServer((_, response) => response.end());
  let visits = 0;
  server.on("connection", () => visits++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/x`,
    visits: () => visits,
  };
}

function hostile(url: string): string[] {
  const run = "window.ran=1";
  return [
    `<script>${run}</script> <script src="${url}"></script>`,
    `<img src=x onerror="${run}"> <img srcset="${url}"> <img src="${url}"> ![a](${url})`,
    `<svg onload="${run}"><image href="${url}"/></svg> <details open ontoggle="${run}">a</details>`,
    `[a](javascript:${run}) [b](JaVa&#9;ScRiPt:${run}) <javascript:${run}> [c](data:text/html,a)`,
    `<a href=" javascript:${run}">d</a> [e](${url} '" onmouseover="${run}')`,
    `![" onload="${run}](${svg(`<script>top.${run}</script><image href="${url}"/>`)})`,
    `<iframe src="${url}"></iframe><object data="${url}"></object><video poster="${url}"></video>`,
    `<link rel=preconnect href="${url}"><base href="${url}"><meta http-equiv=refresh content="0;${url}">`,
    `<style>@import "${url}"; footer{display:none}</style> <table background="${url}"><tr><td>a</td></tr></table>`,
    `<math><mtext><table><mglyph><style><!--</style><img title="--><img src=x onerror=${run}>">`,
    `<noscript><b title="</noscript><img src=x onerror=${run}>">a</b>`,
    `</article></main><form action="${url}"><textarea autofocus></textarea><button>Send</button></form>`,
    `<b style="position:fixed;inset:0">a</b> <b class="toast" id="bottom">b</b> <input type=radio>`,
    `<span class="remote-image" data-src="${url}"><span class="host">good.test</span></span>`,
    `a[^bottom]\n\n[^bottom]: b\n\n# c {#top .toast}`,
    fence(`js" onmouseover="${run}`, `</code></pre><script>${run}</script>`),
    `${"<sup>".repeat(15)}Send${"</sup>".repeat(15)} Z${"\u0316\u0300".repeat(400)}`,
    `![Send](${svg("", 'width="9000" height="300"')})`,
  ];
}

/** Whether a click at the middle of Send and of the reply box would land on them. */
function controlsAreOnTop(page: Page) {
  return page
    .getByRole("button", { name: "Send", exact: true })
    .or(page.locator("textarea"))
    .evaluateAll((controls) =>
      controls.map((control) => {
        const { x, y, width, height } = control.getBoundingClientRect();
        return control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
      }),
    );
}

test("a hostile message runs nothing, loads nothing and imitates nothing, even without the CSP", async (t) => {
  const { url, visits } = await site(t);
  const server = await connect(t);
  const result = server.ask(`${hostile(url).join("\n\n")}\n\nThe end.`);
  const browser = await profile(t, { bypassCSP: true });
  const requested = new Set<string>();
  browser.on("request", (request) => requested.add(new URL(request.url()).origin));
  const link = await server.nextLink();
  const page = await open(browser, link);
  await page.locator("article pre span").first().waitFor();
  for (const element of await page.locator("article :is(a, pre, summary, img)").all()) {
    await element.dispatchEvent("mouseover");
  }
  for (const inert of await page.locator("article a:not([href])").all()) await inert.click();
  await settled(page);

  const found = await page.locator("article *:not(pre *, button, .reveals)").evaluateAll((all) => {
    const distinct = (values: string[]) => [...new Set(values)].filter(Boolean).sort().join(" ");
    return {
      ran: "ran" in window,
      tags: distinct(all.map((element) => element.localName)),
      attributes: distinct(all.flatMap((element) => element.getAttributeNames())),
      classes: distinct(all.flatMap((element) => [...element.classList])),
      ids: distinct(all.map((element) => element.id)),
      schemes: distinct(all.map((element) => (element as HTMLAnchorElement).protocol)),
      tooWide: all.some((element) => element.getBoundingClientRect().right > innerWidth),
    };
  });
  assert.deepEqual(found, {
    ran: false,
    tags: "a div h1 img p pre span sup",
    attributes: "alt class data-lang data-lines data-src href id rel src target title",
    classes: "alt footnote host image info invisible label reference remote-image target",
    ids: "fn-1",
    schemes: ": http:",
    tooWide: false,
  });
  assert.deepEqual([visits(), [...requested]], [0, [new URL(link).origin]]);
  assert.deepEqual(await controlsAreOnTop(page), [true, true]);
  assert.match(
    await page.locator("article").innerText(),
    /<script>window.ran=1<\/script>.*The end\.$/s,
  );
  await send(page, "no");
  assert.equal((await result).structuredContent.response, "no");
});

test("a link opens in another window, with no way back to the draft", async (t) => {
  const { url } = await site(t);
  const { page, browser } = await show(t, await connect(t), `[docs](${url})`);
  await page.locator("textarea").fill("draft");
  const [opened] = await Promise.all([
    browser.waitForEvent("page"),
    page.getByText("docs").click(),
  ]);
  await opened.waitForURL(url);
  assert.deepEqual(await opened.evaluate(() => [window.opener, document.referrer]), [null, ""]);
  assert.equal(await page.locator("textarea").inputValue(), "draft");
});

const EVERYTHING = [
  "## Plan\n\n*a* `b` <kbd>c</kbd> <mark>d</mark> e\u202E [f](https://example.test)[^1]\n\n[^1]: g",
  `- [x] a\n- [ ] b\n\n| a | b |\n|-|-|\n| c | ${"wide".repeat(60)} |\n\n![a](https://example.test/a.png)`,
  ...["NOTE", "TIP", "IMPORTANT", "WARNING", "CAUTION"].map((kind) => `> [!${kind}]\n> text`),
  fence("tsx", `@dec class A { f() { return <b c="text">{10}</b> } } // ${"long ".repeat(40)}`),
  fence(
    "diff",
    `--- a.js\n+++ a.js\n@@ -1 +1 @@\n-\t${"old ".repeat(60)}\n+${"new".repeat(90)}\n+\n same\n`,
  ),
].join("\n\n");

for (const colorScheme of ["light", "dark"] as const) {
  test(`every element is accessible in the ${colorScheme} theme, and colours move no text`, async (t) => {
    const server = await connect(t);
    server.ask(EVERYTHING);
    const page = await open(await profile(t, { colorScheme }), await server.nextLink());
    await page.locator("pre .key").first().waitFor();
    await assertAccessible(page);

    const places = () =>
      page.locator("pre > code").evaluateAll((blocks) =>
        blocks.flatMap((code) => {
          const texts = document.createTreeWalker(code, NodeFilter.SHOW_TEXT);
          const found: number[] = [];
          while (texts.nextNode()) {
            for (const { index } of (texts.currentNode as Text).data.matchAll(/\S/g)) {
              const range = new Range();
              range.setStart(texts.currentNode, index);
              range.setEnd(texts.currentNode, index + 1);
              const { x, y } = range.getBoundingClientRect();
              found.push(x, y);
            }
          }
          return [...found, code.getBoundingClientRect().height];
        }),
      );
    const coloured = await places();
    await page.locator("pre > code").evaluateAll((blocks) => {
      const tokens = blocks.flatMap((code) => [...code.querySelectorAll("span:not(.line)")]);
      for (const token of tokens) token.replaceWith(token.textContent);
    });
    const moved = (await places()).filter((place, index) => Math.abs(place - coloured[index]) >= 1);
    assert.deepEqual(moved, []);
  });
}

const HUGE = {
  prose: lines(
    12_000,
    (n) => `Paragraph ${n} has *some* words in it, and then several more words again.\n\n`,
  ),
  "one line": "Many words on one line. ".repeat(41_000),
  "one list": lines(45_000, (n) => `${n + 1}. item of it\n`),
  "one code block": `~~~js\n${lines(40_000, (n) => `let a${n} = f(b);\n`)}`,
  "a table": `|id|name|\n|-|-|\n${lines(50_000, (n) => `|${n}|row|\n`)}`,
  "the fallback": TOO_MUCH_OUTPUT,
};

for (const [name, message] of Object.entries(HUGE)) {
  test(`huge message, ${name}: little is laid out, and its end can be found`, async (t) => {
    const { page, result } = await show(t, await connect(t), `${message}needle`);
    const laidOut = () =>
      page.locator("article").evaluate((article) => {
        const isShown = (chunk: Element) => {
          const probe = chunk.appendChild(document.createElement("span"));
          const shown = probe.checkVisibility({ contentVisibilityAuto: true });
          probe.remove();
          return shown;
        };
        const chunks = [...article.querySelectorAll(".chunk")];
        return chunks.filter(isShown).length / chunks.length;
      });
    assert.ok((await laidOut()) < 0.1);
    assert.equal(await page.locator(".fallback").count(), message === TOO_MUCH_OUTPUT ? 1 : 0);
    assert.ok(await page.evaluate("window.find('needle', false, false, true)"));
    assert.deepEqual(await controlsAreOnTop(page), [true, true]);
    await settled(page);
    await send(page, "read");
    assert.equal((await result).structuredContent.response, "read");
  });
}

test("the worst messages hold up no other call, and their memory comes back", async (t) => {
  const server = await connect(t);
  for (const message of ["*a* ".repeat(250_000), "&".repeat(1e6), TOO_MUCH_OUTPUT]) {
    const stop = new AbortController();
    server.ask(message, { signal: stop.signal });
    let rendered = false;
    const page = fetch(await server.nextLink())
      .then((response) => response.text())
      .finally(() => {
        rendered = true;
      });
    let answered = 0;
    for (; !rendered; answered++) await server.call("health-ping", {});
    assert.ok(answered > 20, `${answered} calls were answered during the render`);
    assert.ok((await page).length > message.length);
    stop.abort();
  }
  assert.ok(usage(server.pid).peak < 200, `${usage(server.pid).peak} MiB at the peak`);
  await until(() => usage(server.pid).memory < 60);
});

test("heavy messages leave another agent's ordinary one its turn, in 1 GiB of address space", async (t) => {
  const on = machine(t);
  const limited = (message: string) => {
    const script = 'ulimit -v 1048576 && exec "$0" ask';
    const child = spawn("sh", ["-c", script, BINARY], { env: on.env, cwd: on.home });
    t.after(() => void child.kill());
    child.stdin.end(message);
  };
  limited("First");
  const page = await open(await profile(t), await on.nextLink());
  const heavy = "*a*b".repeat(240_000);
  for (const message of [heavy, `b${heavy}`, `c${heavy}`]) limited(message);
  await page.locator("nav button").nth(3).waitFor();
  limited(`An *ordinary* $x^2$\n\n${fence("rust", "fn a() {}")}`);
  for (const row of [1, 2, 3, 4]) await page.locator("nav button").nth(row).click();
  for (const part of ["em", "math", "pre .key"])
    await page.locator(`article ${part}`).first().waitFor();
  assert.match(await page.locator("article").innerText(), /^An ordinary/);
});

test("askback render prints HTML with colours, or plain text", async (t) => {
  const on = machine(t);
  const render = (args: string[], input?: string) =>
    command(t, on, ["render", ...args], input).done;
  const message = `**a** <b>\n\n${fence("sql", "SELECT a")}`;
  assert.deepEqual(await render([], message), {
    code: 0,
    stdout:
      '<p><strong>a</strong> &lt;b&gt;</p>\n<pre data-lang="sql"><code><span class="key">SELECT</span> a\n</code></pre>\n',
    stderr: "",
  });
  writeFileSync(join(on.home, "a.md"), `\uFEFF${message.replaceAll("\n", "\r\n")}`, "utf16le");
  assert.equal((await render(["--plain", "a.md"])).stdout, "a <b>\n\nSELECT a\n");

  const fallback = await render([], TOO_MUCH_OUTPUT);
  assert.ok(
    fallback.code === 0 && fallback.stdout.replace(/<.*?>/g, "") === `${TOO_MUCH_OUTPUT}\n`,
  );
  assert.match(fallback.stderr, /showing the message's source/);
  const missing = await render(["absent.md"]);
  assert.deepEqual([missing.code, missing.stdout], [2, ""]);
  assert.match(missing.stderr, /cannot read absent\.md/);
});
