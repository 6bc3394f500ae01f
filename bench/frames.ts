// When a page first paints each stage, by the wall clock that the page and this process share.

import type { Browser, Page } from "playwright-core";
import type { Scope } from "../tests/support/machine.ts";

export type Stage = "readable" | "coloured" | "drawn" | "answerable";

export const clock = (): number => performance.timeOrigin + performance.now();

declare global {
  var painted: (test: () => unknown) => Promise<number>;
  var stages: Record<Stage, Promise<number>>;
}

function instrument(wanted: Stage[]): void {
  globalThis.painted = (test) =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      // A message posted during a frame is handled once that frame has been painted.
      port1.onmessage = () => resolve(performance.timeOrigin + performance.now());
      const frame = () => (test() ? port2.postMessage(0) : requestAnimationFrame(frame));
      requestAnimationFrame(frame);
    });
  const has = (selector: string) => document.querySelector(selector);
  const tests = {
    readable: () => has(":is(article, #content) > *"),
    coloured: () => has("pre span[class]:not(.line)"),
    drawn: () => has("#content > svg") ?? (has(".diagram img") as HTMLImageElement)?.complete,
    // The peer never moves the focus. It can be answered once its scripts have run.
    answerable: () => (has("article") ? has("textarea:focus") : document.readyState !== "loading"),
  };
  globalThis.stages = Object.fromEntries(
    wanted.map((stage) => [stage, painted(tests[stage])]),
  ) as typeof stages;
}

/** A blank tab in a new profile, at rest. */
export async function tab(
  t: Scope,
  browser: Browser,
  wanted: Stage[] = ["answerable"],
): Promise<Page> {
  const context = await browser.newContext({ viewport: { width: 900, height: 700 } });
  t.after(() => context.close());
  const page = await context.newPage();
  await page.addInitScript(instrument, wanted);
  await page.waitForTimeout(400);
  return page;
}

export async function load(page: Page, link: string): Promise<Record<string, number>> {
  await page.goto(link, { waitUntil: "commit" });
  return page.evaluate(async () => {
    const times = Object.entries(stages).map(async ([stage, time]) => [stage, await time]);
    return Object.fromEntries(await Promise.all(times));
  });
}

/** From `act`, or from its event of the kind `from`, to the frame in which an element that matches holds `words`. */
export async function untilPainted(
  page: Page,
  selector: string,
  words: string,
  act: () => unknown,
  from = "",
): Promise<number> {
  const times = page.evaluate(
    async ([selector, words, from]) => {
      let acted = 0;
      addEventListener(from, (it) => (acted = performance.timeOrigin + it.timeStamp), true);
      const holds = () => document.querySelector(selector)?.textContent.includes(words);
      return { painted: await painted(holds), acted };
    },
    [selector, words, from],
  );
  await page.waitForTimeout(200);
  const called = clock();
  await act();
  const { painted: at, acted } = await times;
  return at - (acted || called);
}

/** Gives a function that reads how long the page's main thread has worked, in milliseconds. */
export async function workMeter(page: Page): Promise<() => Promise<number>> {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  return async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return (metrics.find((metric) => metric.name === "TaskDuration")?.value ?? 0) * 1000;
  };
}
