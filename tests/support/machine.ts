// A private home folder and environment for the real binary.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { killInboxes } from "./inbox.ts";

export const ROOT = join(import.meta.dirname, "../..");
export const BINARY =
  process.env.ASKBACK_BINARY ??
  join(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"), "release/askback");

export type Env = Record<string, string>;

/** What the helpers need of a test, so that a benchmark can use them too. */
export type Scope = Pick<TestContext, "after">;

export interface Machine {
  home: string;
  env: Env;
  /** Every link that was handed to the browser so far. */
  links(): string[];
  /** Waits for the next link that this function has not yet returned. */
  nextLink(): Promise<string>;
}

export function machine(t: Scope, env: Env = {}): Machine {
  const home = mkdtempSync(join(tmpdir(), "askback-test-"));
  t.after(() => {
    killInboxes(home);
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });
  const record = join(home, "links");
  writeFileSync(record, "");
  const links = () => readFileSync(record, "utf8").split("\n").slice(0, -1);
  let taken = 0;
  return {
    home,
    env: {
      HOME: home,
      PATH: process.env.PATH ?? "",
      RECORDED_LINKS: record,
      FEEDBACK_BROWSER: join(import.meta.dirname, "record-link"),
      ...env,
    },
    links,
    nextLink() {
      const index = taken++;
      return until(() => links()[index]);
    },
  };
}

/** Polls until `probe` gives something truthy. */
export async function until<T>(probe: () => T | Promise<T>, ms = 20_000): Promise<NonNullable<T>> {
  for (const end = Date.now() + ms; Date.now() < end; await sleep(5)) {
    const found = await probe();
    if (found) return found;
  }
  throw new Error(`gave up waiting for ${probe}`);
}

/** Starts a command of the binary, with `input` as all of its standard input if given. */
export function command(t: Scope, on: Machine, args: string[], input?: string | Uint8Array) {
  const child = spawn(BINARY, args, { env: on.env, cwd: on.home });
  t.after(() => void child.kill("SIGKILL"));
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text: string) => {
      output[name] += text;
    });
  }
  child.stdin.on("error", () => {});
  if (input !== undefined) child.stdin.end(input);
  const done = once(child, "close").then(([code]) => ({ code: code as number | null, ...output }));
  return { child, output, done };
}
