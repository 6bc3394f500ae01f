// What a person waits for before they can answer, beside feedback-mcp-server 2.2.0.

import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { launchChromium } from "../tests/support/browser.ts";
import { BINARY } from "../tests/support/machine.ts";
import { raw } from "../tests/support/raw.ts";
import { appearing } from "./appearing.ts";
import { COMMANDS, CONTENDERS, PEER_FOLDER, start } from "./contenders.ts";
import { clock, load, type Stage, tab, workMeter } from "./frames.ts";
import { heading, inTurn, median, RUNS, report, scoped } from "./measure.ts";
import { code, documents, ONE_LINE, prose } from "./messages.ts";

const browser = await launchChromium();
heading();

report(
  "Start",
  await inTurn(CONTENDERS, async (t, who) => {
    const server = await start(t, who);
    await sleep(200);
    return {
      "spawn to `tools/list`, ms": server.startUp,
      "idle memory, MiB": server.usage().memory,
    };
  }),
);

const CASES: [string, string, Stage[]][] = [
  ["One line", ONE_LINE, ["readable", "answerable"]],
  ["40 KB of code", code(40_000), ["readable", "coloured", "answerable"]],
  ["1M characters of prose", prose(1_000_000), ["readable", "answerable"]],
  ["1M characters of READMEs", documents(1_000_000), ["readable", "answerable"]],
];
for (const [name, message, wanted] of CASES) {
  const { empty, ...figures } = await appearing(browser, message, wanted);
  report(name, figures);
  report(name, { askback: { "the empty page that was subtracted, ms": empty } });
}

report(
  "Eight agents, one line each",
  await inTurn(CONTENDERS, async (t, who) => {
    const first = await start(t, who);
    await load(await tab(t, browser), await first.ask(ONE_LINE).launched);
    const others = await Promise.all(Array.from({ length: 7 }, () => raw(t, first, COMMANDS[who])));
    for (const other of others) other.call("interactive_feedback", { message: ONE_LINE });
    await sleep(2000);
    const peaks = others.map((other) => other.usage().peak);
    return { "peak memory, MiB": peaks.reduce((sum, peak) => sum + peak, first.peak()) };
  }),
);

await scoped(async (t) => {
  const server = await start(t, "askback");
  const page = await tab(t, browser);
  let { launched, result } = server.ask(ONE_LINE);
  await load(page, await launched);
  await page.click(".settings");
  await page.getByRole("switch", { name: "Keep the window open" }).click();
  const times: number[] = [];
  for (let run = 0; run < RUNS; run++) {
    await page.fill("textarea", "yes");
    await page.keyboard.press("Control+Enter");
    await result;
    await sleep(300);
    const shown = page.evaluate(() =>
      painted(() => document.querySelector(".compose:not([hidden]) textarea:focus:read-write")),
    );
    await sleep(50);
    const called = clock();
    ({ result } = server.ask(`${ONE_LINE} (${run})`));
    times.push((await shown) - called);
  }
  const busy = await workMeter(page);
  await sleep(3000);
  const before = await busy();
  await sleep(10_000);
  const idle = ((await busy()) - before) / 10;
  report("Kept window", {
    askback: {
      "call to answerable, in all, ms": median(times),
      "an open question's CPU time, ms a second": idle,
    },
  });

  const origin = new URL(page.url()).origin;
  const wasm = await fetch(origin + (await page.getAttribute("link[as=fetch]", "href")));
  const tree = execFileSync("npm", ["query", "#feedback-mcp-server, #feedback-mcp-server *"], {
    cwd: `${PEER_FOLDER}/../..`,
  });
  const folders = JSON.parse(String(tree)).map((found: { path: string }) => found.path);
  const total = String(execFileSync("du", ["--total", "--summarize", "--block-size=1", ...folders]))
    .trim()
    .split("\n")
    .at(-1);
  report("Size", {
    askback: {
      "installed, MB": statSync(BINARY).size / 1e6,
      "front-end wasm, KB": (await wasm.arrayBuffer()).byteLength / 1e3,
    },
    peer: { "installed, MB": Number.parseInt(total ?? "", 10) / 1e6 },
  });
});

await browser.close();
