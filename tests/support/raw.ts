// Bare JSON-RPC to a server process: for lines that no SDK would write, and for timing without one.

import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import type { Json } from "./client.ts";
import { BINARY, type Machine, type Scope } from "./machine.ts";

export type Raw = Awaited<ReturnType<typeof raw>>;

export async function raw(t: Scope, on: Machine, [program, ...args]: string[] = [BINARY]) {
  const child = spawn(program, args, {
    env: on.env,
    cwd: on.home,
    stdio: ["pipe", "pipe", "ignore"],
  });
  t.after(() => void child.kill("SIGKILL"));
  const events = new EventEmitter().setMaxListeners(0);
  createInterface({ input: child.stdout }).on("line", (line) => {
    const message = JSON.parse(line);
    if (message.method)
      events.emit(`progress ${message.params.progressToken}`, message.params.message);
    else events.emit(`response ${message.id}`, message);
  });
  let ids = 0;
  const write = (line: string) => child.stdin.write(`${line}\n`);
  const tell = (method: string, params: object, id?: number) =>
    write(JSON.stringify({ method, params, jsonrpc: "2.0", id }));
  const response = (id: number | string): Promise<Json> =>
    once(events, `response ${id}`).then(([m]) => m);
  function request(method: string, params: object = {}) {
    tell(method, params, ++ids);
    return response(ids).then((message) => message.result ?? message);
  }

  const clientInfo = { name: "raw", version: "1" };
  await request("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo });
  tell("notifications/initialized", {});
  return {
    ...on,
    child,
    write,
    response,
    request,
    /** With `FEEDBACK_BROWSER=none`, `link` resolves when the question is shown. */
    call(name: string, args: object) {
      const id = ids + 1;
      const link = new Promise<string>((resolve) =>
        events.on(
          `progress ${id}`,
          (note) => note.startsWith("Open ") && resolve(note.split(" ")[1]),
        ),
      );
      const result = request("tools/call", { name, arguments: args, _meta: { progressToken: id } });
      return { link, result, cancel: () => tell("notifications/cancelled", { requestId: id }) };
    },
    usage: () => usage(child.pid as number),
  };
}

/** What Linux says a process uses: memory in MiB, descriptors, and CPU time in ticks. */
export function usage(pid: number) {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const mib = (field: string) => Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]) / 1024;
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8")
    .split(") ")[1]
    .split(" ")
    .slice(11);
  return {
    memory: mib("VmRSS"),
    peak: mib("VmHWM"),
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
    ticks: Number(user) + Number(system),
  };
}
