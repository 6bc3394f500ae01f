// The page in headless Chromium.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import type { CallOptions, Server } from "./client.ts";
import { type Scope, until } from "./machine.ts";

export function findProgram(...names: string[]): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return paths.find(existsSync) ?? assert.fail(`install one of ${names}; scripts/test does`);
}

const CHROMIUM_NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** A line of shell that becomes the real Chromium, kept off every host but loopback. */
export function offlineChromium(): string {
  const offline =
    "--host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' --disable-background-networking";
  return `exec '${findProgram(...CHROMIUM_NAMES)}' ${offline} "$@"`;
}

export function launchChromium(): Promise<Browser> {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? findProgram(...CHROMIUM_NAMES),
  });
}

let shared: Promise<Browser> | undefined;

/** Closes the browser that a file's tests share: pass it to `after`. */
export async function closeBrowser(): Promise<void> {
  await (await shared)?.close();
}

/**
 * A test's tab may not close itself, as an app window may. So this stands in for the closing, and
 * throws if the page goes on to do anything but say that it is finished.
 */
function watchClosing(): void {
  const check = () => {
    const news = document.querySelector("footer [role=status]")?.textContent ?? "";
    if (!/You can close this window|可以关闭此窗口/.test(news)) {
      throw new Error(`unexpected window.close(), and then the page said "${news}"`);
    }
  };
  window.close = () => {
    setTimeout(check);
    new MutationObserver(() => setTimeout(check)).observe(document.body, {
      subtree: true,
      childList: true,
      characterData: true,
    });
  };
}

/** A browser profile of its own. A script error or an untimely close in it fails the test. */
export async function profile(t: Scope, options: BrowserContextOptions = {}) {
  shared ??= launchChromium();
  const context = await (await shared).newContext({
    viewport: { width: 900, height: 700 },
    locale: "en-US",
    permissions: ["clipboard-read", "clipboard-write"],
    ...options,
  });
  context.setDefaultTimeout(20_000);
  await context.addInitScript(watchClosing);
  const errors: Error[] = [];
  context.on("weberror", (error) => errors.push(error.error()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  return context;
}

export type Profile = Awaited<ReturnType<typeof profile>>;

/** Opens a link and waits until a reply can be sent. */
export async function open(browser: Profile, link: string): Promise<Page> {
  const page = await browser.newPage();
  await page.goto(link);
  await answerable(page);
  return page;
}

export async function answerable(page: Page): Promise<void> {
  await page.locator("footer:not(.early) textarea:focus").waitFor();
}

/** Waits out the moment after a question appears, in which stray keys are ignored. */
export async function settled(page: Page): Promise<void> {
  await page.waitForTimeout(850);
}

/** Asks, and opens the window that the server launches. */
export async function show(t: Scope, server: Server, args: string | object, how?: CallOptions) {
  const result = server.ask(args, how);
  const browser = await profile(t);
  return { result, browser, page: await open(browser, await server.nextLink()) };
}

/** Types as a person would, once they have had time to see the question. */
export async function type(page: Page, text: string): Promise<void> {
  await settled(page);
  await page.keyboard.type(text);
}

/** Waits until this message is on screen and can be answered. */
export async function showing(page: Page, message: string | RegExp): Promise<void> {
  await page.locator("article", { hasText: message }).waitFor();
  await page.locator("textarea:focus:read-write").waitFor();
}

export async function send(page: Page, text: string): Promise<void> {
  await page.locator("textarea[name=reply]").fill(text);
  await page.keyboard.press("Control+Enter");
}

export async function assertAccessible(page: Page): Promise<void> {
  await page.evaluate(axe.source);
  const found = await page.evaluate<axe.Result[]>("axe.run().then((r) => r.violations)");
  assert.deepEqual(
    found.map((violation) => `${violation.id}: ${violation.nodes.map((node) => node.html)}`),
    [],
  );
}

/** Waits until the page announces something that matches. */
export async function says(page: Page, text: RegExp): Promise<void> {
  await page.locator("[role=status], [role=alert]").getByText(text).first().waitFor();
}

export function press(page: Page, name: string): Promise<void> {
  return page.getByRole("button", { name, exact: true }).click();
}

export function draftOf(page: Page): Promise<string> {
  return page.locator("textarea[name=reply]").inputValue();
}

/** Gives what `action` puts on the clipboard. */
export async function copied(page: Page, action: () => Promise<void>): Promise<string> {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await action();
  return until(() => page.evaluate(() => navigator.clipboard.readText()));
}
