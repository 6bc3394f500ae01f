// A desktop of the test's own: Xvfb, a window manager, a keyboard and a clipboard.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { type Scope, until } from "./machine.ts";

export type Desktop = Awaited<ReturnType<typeof desktop>>;

export async function desktop(t: Scope) {
  const options = [
    "-displayfd",
    "1",
    "-screen",
    "0",
    "1280x900x24",
    "-nolisten",
    "tcp",
    "-noreset",
  ];
  const server = spawn("Xvfb", options, { stdio: ["ignore", "pipe", "ignore"] });
  t.after(() => void server.kill());
  const [number] = await once(server.stdout as Readable, "data");
  const display = `:${parseInt(number, 10)}`;
  const env = { DISPLAY: display, PATH: process.env.PATH, LC_ALL: "C.UTF-8" };
  const run = async (program: string, ...args: string[]) =>
    (await promisify(execFile)(program, args, { env, maxBuffer: 1 << 26, timeout: 8000 })).stdout;
  const x = (...args: string[]) => run("xdotool", ...args);

  // Both this and xclip exit when the server does.
  spawn("openbox", { env, stdio: "ignore" });
  await until(() => x("get_num_desktops").catch(() => ""));

  const clipboard = () => run("xclip", "-selection", "clipboard", "-out").catch(() => "");
  /** Returns the process that holds the clipboard, which exits when a window takes it over. */
  async function offer(text: string) {
    const args = ["-selection", "clipboard", "-quiet"];
    const owner = spawn("xclip", args, { env, stdio: ["pipe", "ignore", "ignore"] });
    owner.stdin.end(text);
    await until(async () => (await clipboard()) === text);
    return owner;
  }

  async function size(window: string) {
    const [, width, height] = /(\d+)x(\d+)/.exec(await x("getwindowgeometry", window)) ?? [];
    return { width: Number(width), height: Number(height) };
  }

  const seen = new Set<number>();
  return {
    display,
    x,
    key: (...keys: string[]) => x("key", "--delay", "40", ...keys),
    /** Clicks in the focused window. A negative offset counts from its right or bottom edge. */
    async click(left: number, top: number) {
      const { width, height } = await size((await x("getactivewindow")).trim());
      const place = [left < 0 ? width + left : left, top < 0 ? height + top : top].map(String);
      await x(
        "getactivewindow",
        "mousemove",
        "--window",
        "%1",
        ...place,
        "sleep",
        "0.1",
        "click",
        "1",
      );
    },
    run,
    size,

    /** Opens a small window of another program, which has the keyboard. Gives its id. */
    async editor() {
      const args = ["--text-info", "--editable", "--title=editor", "--width=200", "--height=150"];
      spawn("zenity", args, { env, stdio: "ignore" });
      await until(async () =>
        /editor/.test(await x("getactivewindow", "getwindowname").catch(() => "")),
      );
      return (await x("getactivewindow", "windowmove", "0", "0", "getactivewindow")).trim();
    },

    /** Starts a session bus with a real notification server on it. */
    async notifications() {
      const daemon = spawn("dbus-daemon", ["--session", "--nofork", "--print-address"], { env });
      t.after(() => void daemon.kill());
      const bus = String((await once(daemon.stdout, "data"))[0]).trim();
      const session = { ...env, DBUS_SESSION_BUS_ADDRESS: bus };
      const server = spawn("stdbuf", ["-oL", "dunst", "-print", "-config", "/dev/null"], {
        env: session,
      });
      t.after(() => void server.kill());
      let printed = "";
      server.stdout.on("data", (text) => {
        printed += text;
      });
      return { bus, shown: () => printed };
    },

    windows: async () =>
      (await x("search", "--onlyvisible", "--class", "zenity").catch(() => ""))
        .split("\n")
        .filter(Boolean),
    stop: () => server.kill(),

    /** Waits until a window of a new process, whose title or arguments match, has the keyboard. */
    async next(pattern: RegExp) {
      const window = await until(async () => {
        const focused = await x("getactivewindow", "getwindowpid", "getwindowname").catch(() => "");
        const [pid, title] = focused.split("\n");
        const words = pid && !seen.has(Number(pid)) && commandLine(Number(pid));
        return words && pattern.test(`${title} ${words}`)
          ? { pid: Number(pid), title, words }
          : null;
      });
      seen.add(window.pid);
      // GTK drops keys that come before it has handled the change of focus.
      await sleep(250);
      return window;
    },

    /** The text of the focused box that these keys select. */
    async copy(selecting = ["ctrl+a"]) {
      const mark = `nothing copied ${Math.random()}`;
      const released = once(await offer(mark), "exit");
      const copied = async () => {
        await x("key", ...selecting, "ctrl+c");
        // xclip hangs if the clipboard changes hands while it reads.
        await Promise.race([released, sleep(4000, null, { ref: false })]);
        const text = await clipboard();
        return text !== mark && text;
      };
      return (await until(copied)) as string;
    },

    async paste(text: string) {
      const owner = await offer(text);
      await x("key", "ctrl+v");
      // The paste has arrived once the box has something to copy back.
      await until(async () => {
        await x("key", "ctrl+a", "ctrl+c");
        return owner.exitCode !== null;
      });
    },
  };
}

/** Empty once the process has exited, whether or not it has been reaped. */
export function commandLine(pid: number): string {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ");
  } catch {
    return "";
  }
}
