// Diffs, formulas, comments, changes and history. The peer has none of them, and nothing is subtracted.

import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";
import { launchChromium } from "../tests/support/browser.ts";
import type { Scope } from "../tests/support/machine.ts";
import { start } from "./contenders.ts";
import { clock, load, type Stage, tab, untilPainted } from "./frames.ts";
import { heading, inTurn, report } from "./measure.ts";
import { diff, formulas, prose } from "./messages.ts";

const browser = await launchChromium();
heading();

async function opened(t: Scope, message: string, stages: Stage[]) {
  const server = await start(t, "askback");
  const page = await tab(t, browser, stages);
  const called = clock();
  const painted = await load(page, await server.ask(message).launched);
  const times = Object.fromEntries(stages.map((it) => [`${it}, ms`, painted[it] - called]));
  await page.locator(".primary").waitFor();
  await sleep(800);
  return { server, page, times };
}

/** The 95th percentile of the frames while the message scrolls by 100 px in each. */
function slowFrame(page: Page): Promise<number> {
  return page.locator("main").evaluate(async (main) => {
    const gaps: number[] = [];
    for (let last = await new Promise(requestAnimationFrame); gaps.length < 100; ) {
      main.scrollTop += 100;
      const now = await new Promise(requestAnimationFrame);
      gaps.push(now - last);
      last = now;
    }
    return gaps.sort((a, b) => a - b)[94];
  });
}

async function commenting(page: Page, last: string): Promise<number> {
  await page
    .locator(last)
    .last()
    .evaluate((it) => it.scrollIntoView());
  await sleep(200);
  await page.locator(last).last().selectText();
  return untilPainted(page, ".card", "", () => page.click(".passage-tools .first"), "click");
}

for (const lines of [100, 10_000]) {
  const figures = await inTurn(["askback"], async (t) => {
    const { page, times } = await opened(t, diff(lines), ["readable", "coloured"]);
    return {
      ...times,
      "a slow frame of scrolling, ms": await slowFrame(page),
      "click to a comment's box, ms": await commenting(page, ".line.add"),
    };
  });
  report(`A diff of ${lines} lines`, figures);
}

for (const count of [10, 1000]) {
  const typeset = async (t: Scope) => (await opened(t, formulas(count), ["readable"])).times;
  report(`${count} formulas`, await inTurn(["askback"], typeset));
}

for (const size of [5000, 500_000]) {
  const plan = prose(size);
  const revised = plan.replaceAll(/\bthe\b/g, (word, at) => (at % 7 === 0 ? "that" : word));
  const figures = await inTurn(["askback"], async (t) => {
    const { server, page } = await opened(t, plan, ["readable"]);
    const comment = await commenting(page, "article p");
    await page.keyboard.type("Why?");
    await page.click(".settings");
    await page.getByRole("switch", { name: "Keep the window open" }).click();
    await page.click(".bar .primary");
    await sleep(500);
    return {
      "click to a comment's box, ms": comment,
      "call to a revision's marks, ms": await untilPainted(page, "[data-changed]", "", () =>
        server.ask(revised),
      ),
      "click to its changes, ms": await untilPainted(
        page,
        "ins",
        "",
        () => page.click(".show-changes"),
        "click",
      ),
    };
  });
  report(`A plan of ${size} characters`, figures);
}

const [ENTRIES, ENTRY] = [1000, prose(30_000)];
const full = await inTurn(["askback"], async (t) => {
  const { server, page } = await opened(t, "First", ["readable"]);
  for (let n = 0; n < ENTRIES; n++) {
    const { cancel } = server.call("interactive_feedback", { message: `Entry ${n}. ${ENTRY}` });
    await sleep(8);
    cancel();
  }
  await sleep(3000);
  return {
    "click to the list, ms": await untilPainted(
      page,
      ".entry",
      "",
      () => page.click(".icon.history"),
      "click",
    ),
    "a search of it all, ms": await untilPainted(
      page,
      ".empty",
      "",
      () => page.fill("[type=search]", "zzzzq"),
      "input",
    ),
  };
});
report("A full history", full);

await browser.close();
