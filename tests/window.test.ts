// The app window on a real desktop: it closes itself, its closing cancels, and it keeps its place.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { offlineChromium } from "./support/browser.ts";
import { CANCELLED, connect, responseOf } from "./support/client.ts";
import { desktop } from "./support/desktop.ts";
import { machine, until } from "./support/machine.ts";

test("an app window closes itself, returns where it was, and cancels when closed", async (t) => {
  const screen = await desktop(t);
  const on = machine(t, { DISPLAY: screen.display, FEEDBACK_BROWSER: "" });
  writeFileSync(join(on.home, "google-chrome"), `#!/bin/sh\n${offlineChromium()}\n`, {
    mode: 0o755,
  });
  on.env.PATH = `${on.home}:${on.env.PATH}`;
  const windows = (name: string) =>
    screen.x("search", "--onlyvisible", "--name", name).catch(() => "");
  async function appears() {
    const id = (await until(() => windows("Waiting for your reply"), 60_000)).trim();
    await sleep(1000);
    return id;
  }
  const place = async (id: string) => (await screen.x("getwindowgeometry", id)).replace(id, "");

  const answered = (await connect(t, { on })).ask("First");
  const first = await appears();
  await screen.x(
    "windowsize",
    "--sync",
    first,
    "700",
    "500",
    "windowmove",
    "--sync",
    first,
    "200",
    "150",
  );
  await sleep(1000);
  const chosen = await place(first);
  await screen.key("y", "ctrl+Return");
  assert.equal(await responseOf(answered), "y");
  await until(async () => !(await windows("askback|Waiting")));

  const closed = (await connect(t, { on })).ask("Second");
  assert.equal(await place(await appears()), chosen);
  await screen.key("alt+F4");
  assert.deepEqual((await closed).structuredContent, CANCELLED);
});
