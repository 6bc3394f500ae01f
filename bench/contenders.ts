// askback and feedback-mcp-server 2.2.0, started and watched in the same way.

import { watch } from "node:fs";
import { join } from "node:path";
import { inboxes } from "../tests/support/inbox.ts";
import { BINARY, type Env, machine, type Scope } from "../tests/support/machine.ts";
import { raw, usage } from "../tests/support/raw.ts";

export const PEER_FOLDER = join(import.meta.dirname, "node_modules/feedback-mcp-server");

export const COMMANDS = {
  askback: [BINARY],
  peer: [
    process.execPath,
    "--import",
    join(import.meta.dirname, "peer-hook.js"),
    join(PEER_FOLDER, "dist/index.js"),
  ],
};

export type Contender = keyof typeof COMMANDS;
export const CONTENDERS = Object.keys(COMMANDS) as Contender[];

export type Server = Awaited<ReturnType<typeof start>>;

export async function start(t: Scope, who: Contender, env: Env = {}) {
  const on = machine(t, env);
  const started = performance.now();
  const server = await raw(t, on, COMMANDS[who]);
  await server.request("tools/list");
  const startUp = performance.now() - started;
  let linked = (): void => {};
  const watcher = watch(on.env.RECORDED_LINKS, () => linked());
  t.after(() => watcher.close());
  return {
    ...server,
    startUp,
    /** The most memory that the server and its inbox have each used, in all, in MiB. */
    peak: () =>
      [server.child.pid as number, ...inboxes(on.home)].reduce(
        (sum, pid) => sum + usage(pid).peak,
        0,
      ),
    /** `launched` resolves with the link that the server gives to its browser. */
    ask(message: string) {
      const index = on.links().length;
      const launched = new Promise<string>((resolve) => {
        linked = () => on.links()[index] && resolve(on.links()[index]);
      });
      const params = { name: "interactive_feedback", arguments: { message } };
      return { launched, result: server.request("tools/call", params) };
    },
  };
}
