// Interactive Claude Code, which does what `claude -p` doesn't: it shows forms, and backgrounds calls.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { closeBrowser, open, profile, send } from "../support/browser.ts";
import type { Json } from "../support/client.ts";
import type { Env, Scope } from "../support/machine.ts";
import { AGENTS, CLAUDE, prepare, write } from "./agents.ts";
import { terminal } from "./terminal.ts";

after(closeBrowser);

async function claude(t: Scope, settings: Env = {}) {
  const { on, env, project, model } = await prepare(t, AGENTS["Claude Code"], settings);
  const config = JSON.parse(readFileSync(join(on.home, ".claude.json"), "utf8"));
  write(on, ".claude.json", {
    ...config,
    projects: { [project]: { hasTrustDialogAccepted: true } },
  });
  // The mode in which it asks before any tool that is not allowed.
  const command = [CLAUDE, "--model", "sonnet", "--permission-mode", "default"];
  const screen = await terminal(t, project, env, command);
  await screen.shows(/❯/);
  // It gives no sign of having connected its servers.
  await sleep(5000);
  await screen.keys("go");
  await screen.shows(/❯.go/);
  await screen.keys("Enter");
  return { on, screen, turn: await model.next() };
}

describe("interactive Claude Code", { concurrency: 2 }, () => {
  test("gives its model a reply after 135 s as the result of a call", async (t) => {
    const { on, turn } = await claude(t);
    const late = sleep(135_000);
    const asked = turn.call("interactive_feedback", { message: "Deploy?" });
    const page = await open(await profile(t), await on.nextLink());
    const pending = await asked;
    const [, id] = pending.said.match(/"pending":"(\w+)"/) ?? assert.fail(pending.said);
    const awaited = pending.call("await_feedback", { id });
    await late;
    await send(page, "yes, deploy");
    const { body } = await awaited;
    const blocks = body.messages.flatMap((message: Json) => message.content);
    const carriers = blocks.filter((block: Json) => JSON.stringify(block).includes("yes, deploy"));
    assert.deepEqual(
      carriers.map((block: Json) => block.type),
      ["tool_result"],
    );
    const since = JSON.stringify(body.messages.slice(turn.body.messages.length));
    assert.doesNotMatch(since, /background|not user input/i);
  });

  test("shows first that its form cuts a message off, and where all of it is", async (t) => {
    const { on, screen, turn } = await claude(t, { FEEDBACK_UI: "client" });
    const message = "Tidy up?\n\nI will:\n\n- format\n- lint\n- drop the users table";
    const asked = turn.call("interactive_feedback", { message });
    const shown = await screen.shows(/requests your input.*Accept/s);
    const [, path] = shown.match(/cut the message off.*\n +(\S+)\n/) ?? assert.fail(shown);
    assert.match(readFileSync(path.replace("~", on.home), "utf8"), /drop the users table/);
    await sleep(1500);
    await screen.keys("Escape");
    assert.match((await asked).said, /User cancelled/);
  });
});
