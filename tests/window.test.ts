// The app window on a real desktop: it closes only when it should, and it keeps its place.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { appWindow } from "./support/app-window.ts";
import { CANCELLED, connect, responseOf } from "./support/client.ts";

const from = (project: string) => ({ message: "Go?", project_directory: `/srv/${project}` });

test("an app window closes itself, returns where it was, and cancels when closed", async (t) => {
  const { screen, on, appears, gone } = await appWindow(t);
  const place = async (id: string) => (await screen.x("getwindowgeometry", id)).replace(id, "");

  const answered = (await connect(t, { on })).ask(from("first"));
  const first = await appears("Waiting.*first");
  await screen.x("windowsize", "--sync", first, "700", "500");
  await screen.x("windowmove", "--sync", first, "200", "150");
  await sleep(1000);
  const chosen = await place(first);
  await screen.key("y", "ctrl+Return");
  assert.equal(await responseOf(answered), "y");
  await gone();

  const closed = (await connect(t, { on })).ask(from("second"));
  assert.equal(await place(await appears("Waiting.*second")), chosen);
  await screen.key("alt+F4");
  assert.deepEqual((await closed).structuredContent, CANCELLED);
});

test("queued questions follow each other in one window, through a reload too", async (t) => {
  const { screen, on, appears, gone } = await appWindow(t);
  const server = await connect(t, { on });
  const calls = ["a", "b", "c"].map((name) => ({ name, result: server.ask(from(`shop-${name}`)) }));
  for (const { name, result } of calls) {
    await appears(`Waiting.*shop-${name}`);
    if (name === "b") {
      await screen.key("F5");
      await sleep(4000);
    }
    await screen.key(name, "ctrl+Return");
    assert.equal(await responseOf(result), name);
  }
  await gone();
  assert.equal(on.links().length, 1);
});

test("a kept window takes each next question, also after a reload", async (t) => {
  const { screen, on, appears, prefer } = await appWindow(t);
  prefer({ keep_open: true });
  const server = await connect(t, { on });
  for (const name of ["a", "b", "c"]) {
    const result = server.ask(from(`shop-${name}`));
    await appears(`Waiting.*shop-${name}`);
    await screen.key(name, "ctrl+Return");
    assert.equal(await responseOf(result), name);
    await appears("^askback$");
    if (name === "b") {
      await screen.key("F5");
      await sleep(2000);
    }
  }
  assert.equal(on.links().length, 1);
});
