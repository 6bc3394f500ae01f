// The app window on a real desktop: it closes only when it should, and it keeps its place.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { appWindow } from "./support/app-window.ts";
import { assertWaiting, CANCELLED, connect, responseOf } from "./support/client.ts";
import { inboxes } from "./support/inbox.ts";
import { until } from "./support/machine.ts";

const from = (project: string) => ({ message: "Go?", project_directory: `/srv/${project}` });

test("an app window closes itself, returns where it was, and cancels when closed", async (t) => {
  const { screen, on, appears, gone } = await appWindow(t);
  const place = async (id: string) => (await screen.x("getwindowgeometry", id)).replace(id, "");

  const answered = (await connect(t, { on })).ask(from("first"));
  const first = await appears("Waiting.*first");
  assert.match(await place(first), /: [89]\d\dx[67]\d\d/);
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

test("a second agent takes neither the keyboard nor the window, and is announced", async (t) => {
  const { screen, on, appears } = await appWindow(t);
  const notifications = await screen.notifications();
  on.env.DBUS_SESSION_BUS_ADDRESS = notifications.bus;
  const [first, second] = [
    await connect(t, { on }),
    await connect(t, { on, name: "gemini-cli-mcp-client" }),
  ];
  const one = first.ask(from("shop"));
  const window = await appears("Waiting.*shop");
  await screen.x("type", "yes go");
  const two = second.ask(from("bank"));
  await appears(String.raw`^\(2\).*shop`);
  await screen.x("type", " ahead");
  assert.equal(await notifications.shown(), "");

  const editor = await screen.editor();
  first.ask(from("<b>"));
  await appears(String.raw`^\(3\)`);
  assert.match(await until(notifications.shown), /Waiting for your reply.*test-agent · &lt;b>/s);
  assert.equal((await screen.x("getactivewindow")).trim(), editor);

  // On Send, in a window that isn't in front.
  const { width, height } = await screen.size(window);
  const click = () =>
    screen.x("mousemove", "--window", window, `${width - 80}`, `${height - 38}`, "click", "1");
  await click();
  await assertWaiting(one, 1000);
  await click();
  assert.equal(await responseOf(one), "yes go ahead");
  await assertWaiting(two);
  assert.equal(on.links().length, 1);
});

test("a sentence that a new window interrupts answers nothing", async (t) => {
  const { screen, on, titled } = await appWindow(t);
  await screen.editor();
  const result = (await connect(t, { on })).ask("Drop the production table?");
  await until(async () => {
    await screen.x("type", "--delay", "90", "and then ");
    return titled("Waiting");
  }, 60_000);
  await screen.x("type", "--delay", "90", "yes go ahead");
  await screen.key("ctrl+Return");
  await assertWaiting(result, 1500);
  await screen.key("Return", "ctrl+a", "BackSpace");
  await sleep(500);
  await screen.key("n", "o", "ctrl+Return");
  assert.equal(await responseOf(result), "no");
});

test("closing the window brings the other questions back in a new one", async (t) => {
  const { screen, on, appears } = await appWindow(t);
  const one = (await connect(t, { on })).ask(from("shop"));
  await appears("Waiting.*shop");
  const two = (await connect(t, { on })).ask(from("bank"));
  await appears(String.raw`^\(2\)`);
  await screen.key("alt+F4");
  assert.deepEqual((await one).structuredContent, CANCELLED);
  await appears("Waiting.*bank");
  await screen.key("y", "ctrl+Return");
  assert.equal(await responseOf(two), "y");
  await until(() => !inboxes(on.home).length, 10_000);
});
