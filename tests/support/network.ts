// Loopback ports, and a tunnel that a test can break.

import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import type { Scope } from "./machine.ts";

export async function freePort(): Promise<string> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return String(port);
}

/** Forwards another port to the link's, as `ssh -L` does. */
export async function tunnel(t: Scope, link: string) {
  const target = new URL(link);
  const sockets = new Set<Socket>();
  const state = { up: true };
  const server = createServer((near) => {
    if (!state.up) return void near.destroy();
    const far = connect(Number(target.port), "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from.on("error", () => to.destroy()));
      from.pipe(to);
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const cut = () => {
    state.up = false;
    for (const socket of sockets) socket.destroy();
  };
  t.after(() => {
    cut();
    server.close();
  });
  const { port } = server.address() as AddressInfo;
  return {
    link: `http://127.0.0.1:${port}${target.pathname}`,
    cut,
    mend() {
      state.up = true;
    },
  };
}
