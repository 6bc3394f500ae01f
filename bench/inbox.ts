// An open window with many questions in it. The peer has nothing of the kind.

import { setTimeout as sleep } from "node:timers/promises";
import { launchChromium } from "../tests/support/browser.ts";
import { raw } from "../tests/support/raw.ts";
import { start } from "./contenders.ts";
import { load, tab, untilPainted } from "./frames.ts";
import { heading, median, RUNS, report, scoped } from "./measure.ts";
import { documents } from "./messages.ts";

const browser = await launchChromium();
heading();

for (const waiting of [2, 100]) {
  await scoped(async (t) => {
    const first = await start(t, "askback");
    const page = await tab(t, browser);
    const text = documents(3000 * (waiting + RUNS));
    const message = (n: number) => `Number ${n}.\n\n${text.slice(3000 * n, 3000 * (n + 1))}`;
    await load(page, await first.ask(message(0)).launched);
    const others = await Promise.all([1, 2, 3, 4].map(() => raw(t, first)));
    const ask = (n: number) => others[n % 4].call("interactive_feedback", { message: message(n) });
    for (let n = 1; n < waiting; n++) ask(n);
    await sleep(1500);

    const samples = { listed: [] as number[], key: [] as number[], click: [] as number[] };
    const numberIn = async (row: string) => (await page.innerText(`${row} .title`)).trim();
    for (let n = waiting; n < waiting + RUNS; n++) {
      const last = "nav button:last-child";
      samples.listed.push(await untilPainted(page, last, `Number ${n}.`, () => ask(n)));
      const next = await numberIn("nav [aria-current] + button");
      const step = () => page.keyboard.press("Alt+ArrowDown");
      samples.key.push(await untilPainted(page, "article", next, step, "keydown"));
    }
    for (let n = 1; n <= RUNS; n++) {
      // Every other row, so that none is a neighbour of the one before.
      const row = `nav button:nth-last-child(${((2 * n) % (waiting + RUNS)) + 1})`;
      samples.click.push(
        await untilPainted(page, "article", await numberIn(row), () => page.click(row), "click"),
      );
    }
    report(`${waiting} waiting`, {
      askback: {
        "call to listed with its title, ms": median(samples.listed),
        "key to the next question painted, ms": median(samples.key),
        "click to any question painted, ms": median(samples.click),
      },
    });
  });
}

await browser.close();
