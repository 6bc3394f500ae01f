// An agent's interactive client, in a tmux of its own.

import { execFile } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { type Env, type Scope, until } from "../support/machine.ts";

export async function terminal(t: Scope, cwd: string, env: Env, command: string[]) {
  const socket = join(env.HOME, "tmux");
  const tmux = async (...args: string[]) =>
    (await promisify(execFile)("tmux", ["-u", "-S", socket, ...args], { cwd, env })).stdout;
  await tmux("new-session", "-d", "-x", "80", "-y", "40", ...command);
  const server = Number(await tmux("display-message", "-p", "#{pid}"));
  t.after(() => void process.kill(server));
  const screen = () => tmux("capture-pane", "-p");
  const keys = (...names: string[]) => tmux("send-keys", ...names);
  /** Waits for the screen to match, and gives all of it. */
  const shows = (pattern: RegExp) =>
    until(async () => pattern.test(await screen()), 60_000).then(screen, async () => {
      throw new Error(`no ${pattern} in:\n${await screen()}`);
    });
  /** A client may drop keys that come just as it draws a prompt. */
  async function answer(prompt: RegExp, ...names: string[]) {
    await shows(prompt);
    await sleep(1000);
    await keys(...names);
  }
  return { screen, keys, shows, answer };
}
