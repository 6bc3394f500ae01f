// Everything else that a person waits for, at a small size, the usual size and ten times that.

import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";
import { launchChromium } from "../tests/support/browser.ts";
import { desktop } from "../tests/support/desktop.ts";
import { BINARY, machine, type Scope, until } from "../tests/support/machine.ts";
import { model } from "../tests/support/model.ts";
import { CONTENDERS, type Contender, start } from "./contenders.ts";
import { clock, load, tab, workMeter } from "./frames.ts";
import { heading, inTurn, median, report, scoped, timed } from "./measure.ts";
import { documents, ONE_LINE, prose } from "./messages.ts";

const SIZES = [200, 10_000, 100_000];
const count = (size: number) => size.toLocaleString("en");

const browser = await launchChromium();
heading();

async function opened(t: Scope, who: Contender, message: string, draft: string) {
  const { launched, result } = (await start(t, who)).ask(message);
  const page = await tab(t, browser);
  await load(page, await launched);
  await page.locator("textarea").evaluate((box: HTMLTextAreaElement, value) => {
    Object.assign(box, { value }).dispatchEvent(new Event("input", { bubbles: true }));
    box.focus();
  }, draft);
  await sleep(600);
  return { page, result };
}

/** From the key's arrival in the page to the tool result's arrival here. */
async function sending(page: Page, result: Promise<unknown>): Promise<number> {
  const pressed = page.evaluate(
    () =>
      new Promise<number>((resolve) =>
        addEventListener(
          "keydown",
          (key) => key.key === "Enter" && resolve(performance.timeOrigin + key.timeStamp),
          true,
        ),
      ),
  );
  const arrived = result.then(clock);
  await page.keyboard.press("Control+Enter");
  return (await arrived) - (await pressed);
}

/** The page's own work for one key, from the key to the end of the layout that it causes. */
async function typing(page: Page): Promise<number> {
  const busy = await workMeter(page);
  const times: number[] = [];
  for (const key of "typing") {
    const before = await busy();
    await page.keyboard.press(key);
    await sleep(50);
    times.push((await busy()) - before);
  }
  return median(times);
}

for (const size of SIZES) {
  const [message, draft] = [prose(size * 10), prose(size)];
  report(
    `A draft of ${count(size)} characters`,
    await inTurn(CONTENDERS, async (t, who) => {
      const { page, result } = await opened(t, who, ONE_LINE, draft);
      return {
        "work for a key, ms": await typing(page),
        "key press to result, ms": await sending(page, result),
      };
    }),
  );
  report(
    `A message of ${count(size * 10)} characters`,
    await inTurn(CONTENDERS, async (t, who) => ({
      "work for a key, ms": await typing((await opened(t, who, message, "")).page),
    })),
  );
}

for (const size of [20_000, 2_000_000, 20_000_000]) {
  const file = {
    name: "log.txt",
    mimeType: "text/plain",
    buffer: Buffer.from(prose(size)).subarray(0, size),
  };
  report(
    `A text attachment of ${count(size)} bytes`,
    await inTurn(["askback"], async (t, who) => {
      const { page, result } = await opened(t, who, ONE_LINE, "see the file");
      await page.setInputFiles("input[type=file]", file);
      await page.locator(".file").waitFor();
      await sleep(300);
      return { "key press to result, ms": await sending(page, result) };
    }),
  );
}
await browser.close();

for (const size of SIZES) {
  const input = documents(size);
  report(
    `${count(size)} characters of READMEs`,
    await inTurn(["askback"], async (t, who) => {
      const { env, home } = machine(t);
      const prompt = JSON.stringify({ hook_event_name: "UserPromptSubmit", prompt: input });
      const hook = () => execFileSync(BINARY, ["hook", "codex"], { input: prompt, env, cwd: home });
      const run = (...args: string[]) =>
        timed(() => execFileSync(BINARY, args, { input, env, cwd: home }));
      const server = await start(t, who, (await model(t)).env);
      const clean = () => timed(() => server.call("cleaner", { prompt: input }).result);
      return {
        "`render`, ms": await run("render"),
        "`render --plain`, ms": await run("render", "--plain"),
        "`redact`, ms": await run("redact"),
        "a hook's check of it as a prompt, ms": await timed(hook),
        "first cleaner call to an instant model, ms": await clean(),
      };
    }),
  );
}

await scoped(async (outer) => {
  const screen = await desktop(outer);
  for (const size of SIZES) {
    const message = prose(size);
    report(
      `A native dialog of ${count(size)} characters`,
      await inTurn(CONTENDERS, async (t, who) => {
        const server = await start(t, who, { FEEDBACK_UI: "native", DISPLAY: screen.display });
        await sleep(200);
        const time = await timed(() => {
          server.ask(message);
          return until(async () => (await screen.windows()).length);
        });
        await until(async () => {
          await screen
            .x("search", "--onlyvisible", "--class", "zenity", "windowkill")
            .catch(() => "");
          return (await screen.windows()).length === 0;
        });
        return { "call to first window, ms": time };
      }),
    );
  }
});
