// The main job in each real agent, judged by the request that its model gets next.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, describe, test } from "node:test";
import { closeBrowser, open, press, profile, says, send } from "../support/browser.ts";
import type { Scope } from "../support/machine.ts";
import { AGENTS, type Agent, prepare } from "./agents.ts";
import type { Turn } from "./model.ts";

after(closeBrowser);

const NO_APPROVAL = /no answer and no approval/;

/** A running agent, whose model calls askback's tools in the way that this agent offers them. */
async function session(t: Scope, agent: Agent, settings = {}) {
  const { on, start } = await prepare(t, agent, settings);
  const first = await start();
  const isScripted = first.tools.some((tool) => tool.name === "exec");
  const isHidden = first.tools.some((tool) => tool.name === "tool_search");
  let turn = isHidden ? await first.call("tool_search", { query: "askback" }) : first;
  async function take(name: string, input: object | string): Promise<Turn> {
    turn = await turn.call(name, input);
    return turn;
  }
  const call = (name: string, args: object, pragma = "") =>
    isScripted
      ? take("exec", `${pragma}text(await tools.mcp__askback__${name}(${JSON.stringify(args)}))`)
      : take(name, args);
  async function ask(args: object, pragma = "") {
    const next = call("interactive_feedback", args, pragma);
    return { next, page: await open(await profile(t), await on.nextLink()) };
  }
  return { first, isScripted, take, call, ask };
}

for (const [name, agent] of Object.entries(AGENTS)) {
  const shownAs = name.replace(" in code mode", "");

  describe(name, { concurrency: 1 }, () => {
    test("learns when to ask, and gets a reply, choices, a picture, 300 KB and a cancel", async (t) => {
      const { first, isScripted, take, ask } = await session(t, agent);
      assert.match(JSON.stringify(first.body), /Call interactive_feedback when.*user's own words/);
      if (name === "Gemini CLI")
        assert.match(JSON.stringify(first.body), /requests that you follow/);

      const plain = await ask({ message: "Go?" });
      assert.equal(await plain.page.locator("header h1").innerText(), `${shownAs} · shop`);
      await send(plain.page, "yes, 继续");
      assert.match((await plain.next).said, /yes, 继续/);
      await says(plain.page, /Reply sent/);

      const chosen = await ask({ message: "Where?", options: ["Staging", "Production"] });
      await chosen.page.getByLabel("Staging").check();
      await send(chosen.page, "after the backup");
      assert.match((await chosen.next).said, /Selected: Staging.*after the backup/s);

      const shown = await ask({ message: "What do you see?" });
      const buffer = await shown.page.screenshot();
      await shown.page
        .locator("input[type=file]")
        .setInputFiles({ name: "screen.png", mimeType: "image/png", buffer });
      await shown.page.getByText("screen.png").waitFor();
      const caveats = await shown.page.getByText("can't take pictures").count();
      await send(shown.page, "this");
      let seen = await shown.next;
      const [path] = seen.said.match(/\/[\w./-]+screen\.png/) ?? assert.fail(seen.said);
      assert.deepEqual(readFileSync(path), buffer);
      assert.ok(seen.said.length < 2000, "no base64 is sent as text");
      assert.equal(caveats, isScripted ? 1 : 0);
      if (isScripted) {
        const [, script] = seen.said.match(/run `(.*?)`/) ?? assert.fail(seen.said);
        seen = await take("exec", `const path = "${path}"; ${script}`);
      }
      assert.equal(seen.pictures.length, 1, seen.said);

      for (const line of ['a "log" line\n', "日志内容，没有换行。"]) {
        const reply = `FIRST ${line.repeat(300_000 / Buffer.byteLength(line))} LAST`;
        const long = await ask({ message: "The log?" });
        await long.page.locator("textarea").evaluate((box: HTMLTextAreaElement, value) => {
          Object.assign(box, { value }).dispatchEvent(new Event("input", { bubbles: true }));
        }, reply);
        await long.page.keyboard.press("Control+Enter");
        const { said } = await long.next;
        const [file] = said.match(/\/[\w./-]+reply\.txt/) ?? assert.fail(said.slice(0, 500));
        assert.ok(readFileSync(file, "utf8") === reply);
        assert.ok(said.indexOf(file) < said.indexOf("FIRST"));
        assert.match(said, /bytes are left out here.* LAST/s);
        assert.doesNotMatch(said, /truncated|too large|exceeds/i);
      }

      const cancelled = await ask({ message: "Drop it?" });
      await press(cancelled.page, "Cancel");
      assert.match((await cancelled.next).said, /User cancelled.*no answer and no approval/s);
    });

    test("is told to keep waiting, and then gets the reply or the timeout", async (t) => {
      const settings = { FEEDBACK_CALL_LIMIT: "5", FEEDBACK_TIMEOUT: "9" };
      const { call, ask } = await session(t, agent, settings);
      for (const reply of ["late but mine", ""]) {
        const { page, next } = await ask({ message: "Go?" });
        const { said } = await next;
        assert.match(said, NO_APPROVAL);
        const [, id] = said.match(/Call await_feedback with id \\?"(\w+)/) ?? assert.fail(said);
        if (reply) {
          await send(page, reply);
          await says(page, /held/);
        }
        const ended = await call("await_feedback", { id });
        assert.match(ended.said, reply ? /late but mine/ : /\(timeout\).*no approval/s);
        await says(page, reply ? /Reply sent/ : /timed out/);
      }
    });

    test("with no display and nobody at it, is told why and not that the user cancelled", async (t) => {
      const { call } = await session(t, agent, { FEEDBACK_BROWSER: "" });
      const { said } = await call("interactive_feedback", { message: "Go?" });
      assert.match(said, /no display/);
      assert.match(said, NO_APPROVAL);
      assert.doesNotMatch(said, /User cancelled/);
    });
  });
}

test("Codex in code mode keeps waiting in either way that it is told to", async (t) => {
  const { first, take, ask } = await session(t, AGENTS["Codex in code mode"]);
  const told = JSON.parse(JSON.stringify(first.body).match(/"<tools>.*?<\/tools>"/)?.[0] ?? "");
  const [, pragma] = told.match(/`(\/\/ @exec.*?)`.*call `wait`/) ?? assert.fail(told);

  const patient = await ask({ message: "Go?" }, `${pragma}\n`);
  await patient.page.waitForTimeout(33_000);
  await send(patient.page, "after 33 s");
  assert.match((await patient.next).said, /after 33 s/);

  const hasty = await ask({ message: "Go?" }, '// @exec: {"yield_time_ms": 1000}\n');
  const [, cell_id] = (await hasty.next).said.match(/cell ID (\S+)/) ?? assert.fail();
  const waited = take("wait", { cell_id });
  await send(hasty.page, "through wait");
  assert.match((await waited).said, /through wait/);
});
