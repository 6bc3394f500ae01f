// The window that askback itself opens: real Chromium, under a window manager.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { offlineChromium } from "./browser.ts";
import { desktop } from "./desktop.ts";
import { machine, type Scope, until } from "./machine.ts";

export async function appWindow(t: Scope) {
  const screen = await desktop(t);
  const on = machine(t, { DISPLAY: screen.display, FEEDBACK_BROWSER: "" });
  const launcher = `#!/bin/sh\necho launch >>"$RECORDED_LINKS"\n${offlineChromium()}\n`;
  writeFileSync(join(on.home, "google-chrome"), launcher, { mode: 0o755 });
  on.env.PATH = `${on.home}:${on.env.PATH}`;
  const titled = async (title: string) =>
    (await screen.x("search", "--onlyvisible", "--name", title).catch(() => "")).trim();
  return {
    screen,
    on,
    titled,
    /** Waits for a window with this title, and for the moment in which it ignores keys to pass. */
    async appears(title: string) {
      const id = await until(() => titled(title), 60_000);
      await sleep(1200);
      return id;
    },
    gone: () => until(async () => !(await titled("askback|Waiting"))),
    prefer(preferences: object) {
      mkdirSync(join(on.home, ".config/askback"), { recursive: true });
      writeFileSync(join(on.home, ".config/askback/preferences.json"), JSON.stringify(preferences));
    },
  };
}
