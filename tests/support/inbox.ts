// The inbox's process and its files, seen from outside.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

/** The inboxes that askbacks with this home folder have started, and that still run. */
export function inboxes(home: string): number[] {
  const read = (pid: string, file: string) => {
    try {
      return readFileSync(`/proc/${pid}/${file}`, "utf8").split("\0");
    } catch {
      return [];
    }
  };
  const pids = existsSync("/proc") ? readdirSync("/proc").filter((name) => /^\d+$/.test(name)) : [];
  return pids
    .filter((pid) => read(pid, "cmdline")[1] === "serve-inbox")
    .filter((pid) => read(pid, "environ").includes(`HOME=${home}`))
    .map(Number);
}

export function killInboxes(home: string): void {
  for (const pid of inboxes(home)) {
    try {
      process.kill(pid, "SIGKILL");
    } catch {
      // It has just exited.
    }
  }
}

/** Each file under a part of the store, with what it holds. */
export function stored(home: string, part = ""): Record<string, string> {
  const folder = join(home, ".local/state/askback/store-1", part);
  const names = existsSync(folder)
    ? readdirSync(folder, { recursive: true, encoding: "utf8" })
    : [];
  const content = (path: string) => {
    try {
      return statSync(path).isFile() ? [[path, readFileSync(path, "utf8")]] : [];
    } catch {
      return [];
    }
  };
  return Object.fromEntries(names.flatMap((name) => content(join(folder, name))));
}

export function storedText(home: string, part = ""): string {
  return Object.values(stored(home, part)).join("\n");
}
