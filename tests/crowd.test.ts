// Many askback processes in one inbox, with random kills. ASKBACK_SOAK=full runs the long version.

import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import type { Json } from "./support/client.ts";
import { inboxes, killInboxes, stored } from "./support/inbox.ts";
import { type Machine, machine, until } from "./support/machine.ts";
import { visit } from "./support/page-api.ts";
import { raw, usage } from "./support/raw.ts";
import { seeded } from "./support/samples.ts";

const [ASKERS, QUESTIONS] = process.env.ASKBACK_SOAK === "full" ? [50, 5000] : [12, 600];
const SEED = Number(process.env.ASKBACK_SEED ?? 1);

const isCancelled = (title: string) => title.endsWith("7");

/** Opens each window that is launched, and deals with every question in it until it is gone. */
async function person(on: Machine, run: { isOver: boolean }): Promise<void> {
  for (let taken = 0; !run.isOver; await sleep(5)) {
    const links = on.links();
    if (links.length === taken) continue;
    taken = links.length;
    const window = await visit(links[taken - 1], true).catch(() => undefined);
    const handled = new Set<string>();
    const isNew = (row: Json) => !row.ending && row.title && !handled.has(row.id);
    while (window?.state.isOpen && !run.isOver) {
      for (const row of window.state.rows.filter(isNew)) {
        handled.add(row.id);
        if (isCancelled(row.title)) window.cancel(row.id);
        else window.reply(`re ${row.title}`, { to: row.id }).catch(() => {});
      }
      await sleep(2);
    }
    if (window?.state.isOpen) window.close();
  }
}

test(`${ASKERS} processes and ${QUESTIONS} questions: none is lost, crossed or left running`, async (t) => {
  const on = machine(t);
  const random = seeded(SEED);
  const run = { isOver: false };
  const answering = person(on, run);
  t.after(() => void Object.assign(run, { isOver: true }));
  const counts = { asked: 0, ended: 0, killedAskers: 0, killedInboxes: 0 };
  const inboxMemory: number[] = [];

  async function agent() {
    let server = await raw(t, on);
    while (counts.asked < QUESTIONS) {
      const n = ++counts.asked;
      const message = `Question ${n}`;
      const { result } = server.call("interactive_feedback", { message });
      if (random(50) === 0) {
        await sleep(random(20));
        server.child.kill("SIGKILL");
        counts.killedAskers++;
        server = await raw(t, on);
        continue;
      }
      // The inbox is left alone in the second half, so that its memory can be watched.
      if (n < QUESTIONS / 2 && n % Math.ceil(QUESTIONS / 12) === 0) {
        await sleep(random(20));
        killInboxes(on.home);
        counts.killedInboxes++;
      } else if (n > QUESTIONS * 0.6 && n % (QUESTIONS / 20) === 0) {
        inboxMemory.push(...inboxes(on.home).map((pid) => usage(pid).memory));
      }
      const expected = isCancelled(message) ? "User cancelled" : `User response: re ${message}`;
      assert.equal((await result).content[0].text, expected);
      counts.ended++;
    }
    const { memory } = server.usage();
    server.child.stdin.end();
    await once(server.child, "exit");
    return memory;
  }
  const askerMemory = await Promise.all(Array.from({ length: ASKERS }, agent));
  run.isOver = true;
  await answering;

  const shown = (values: number[]) => values.map((value) => value.toFixed(1)).join(" ");
  t.diagnostic(
    `${JSON.stringify(counts)}; inbox MiB ${shown(inboxMemory)}; largest asker ${shown([Math.max(...askerMemory)])}`,
  );
  assert.equal(counts.ended + counts.killedAskers, QUESTIONS);
  assert.ok(counts.killedAskers > 0 && counts.killedInboxes > 0 && inboxMemory.length > 3);
  assert.ok(Math.min(...inboxMemory.slice(-2)) < inboxMemory[0] + 6);
  await until(() => !inboxes(on.home).length, 10_000);
  const remembered = Object.keys(stored(on.home, "history")).length;
  assert.ok(remembered > 0 && remembered <= 1000);
});
