// How long a message takes to appear, from the tool call, above the time of an empty page.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Browser } from "playwright-core";
import { CONTENDERS, start } from "./contenders.ts";
import { clock, load, type Stage, tab } from "./frames.ts";
import { type Figures, inTurn } from "./measure.ts";

const site = createServer((_, response) =>
  response.setHeader("content-type", "text/html").end('<!doctype html><div id="content"><p>.'),
);
await once(site.listen(0, "127.0.0.1").unref(), "listening");
const EMPTY_PAGE = `http://127.0.0.1:${(site.address() as AddressInfo).port}`;

export async function appearing(
  browser: Browser,
  message: string,
  wanted: Stage[],
  who = CONTENDERS,
) {
  const { blank, ...figures } = await inTurn(
    [...who, "blank"],
    async (t, rival): Promise<Figures> => {
      const server = rival === "blank" ? undefined : await start(t, rival);
      const page = await tab(t, browser, server ? wanted : ["readable"]);
      const called = clock();
      const stages = await load(page, await (server?.ask(message).launched ?? EMPTY_PAGE));
      const times = Object.entries(stages).map(([stage, at]) => [`${stage}, ms`, at - called]);
      await sleep(server ? 200 : 0);
      return {
        ...Object.fromEntries(times),
        ...(server && { "peak memory, MiB": server.peak() }),
      };
    },
  );
  const empty = blank["readable, ms"];
  for (const figure of Object.values(figures)) {
    for (const stage of wanted) figure[`${stage}, ms`] -= empty;
  }
  return { ...figures, empty };
}
