// Each hook in its interactive client, set up by `askback install --hooks` alone.

import assert from "node:assert/strict";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";
import { closeBrowser, open, press, profile, says, send, settled } from "../support/browser.ts";
import type { Json } from "../support/client.ts";
import type { Scope } from "../support/machine.ts";
import { githubToken } from "../support/samples.ts";
import { AGENTS, type Agent, CLAUDE, prepare, write } from "./agents.ts";
import type { Turn } from "./model.ts";
import { terminal } from "./terminal.ts";

after(closeBrowser);

const PLAN = "# Move the carts\n\n1. Copy the rows.\n2. Drop `carts_old`.\n";
const COMMENT = 'Keep "carts_old" 一周.\nThen drop it.';
const LONG = `first ${"字 and words. ".repeat(1500)}last`;

type Prepared = Awaited<ReturnType<typeof prepare>>;

async function session(t: Scope, agent: Agent, launch: (prepared: Prepared) => string[]) {
  const prepared = await prepare(t, agent, {}, "--hooks");
  const { on, env, project, model } = prepared;
  const screen = await terminal(t, project, env, launch(prepared));
  const browser = await profile(t);
  async function submit(prompt: string) {
    await screen.keys("-l", prompt);
    // An Enter that follows at once is taken for part of a paste.
    await sleep(700);
    await screen.keys("Enter");
  }
  return { on, model, screen, submit, window: async () => open(browser, await on.nextLink()) };
}

type Session = Awaited<ReturnType<typeof session>>;

async function review(page: Page, pick: RegExp | undefined, words: string) {
  await page.locator("article h1", { hasText: "Move the carts" }).waitFor();
  if (pick) await page.getByRole("radio", { name: pick }).check();
  await send(page, words);
  await says(page, /Reply sent/);
  await page.close();
}

async function cancel(page: Page) {
  await settled(page);
  await press(page, "Cancel");
  await says(page, /Cancelled/);
  await page.close();
}

/** A stopped prompt reaches no model, then or later, and one that insists does. */
async function guardsPrompts({ model, screen, submit }: Session) {
  await submit(`push with ${githubToken()} today`);
  await screen.shows(/askback stopped.*github.*push with \[REDACTED\] today/s);
  await screen.keys("C-u");
  await submit("a clean prompt");
  const clean = await model.next();
  assert.match(clean.said, /a clean prompt/);
  assert.ok(!model.bodies.join().includes(githubToken()));
  clean.finish();
  await screen.shows(/Done\./);
  await submit(`use ${githubToken()} [send anyway]`);
  assert.ok((await model.next()).said.includes(githubToken()));
}

describe("Claude Code", { concurrency: 2 }, () => {
  async function claude(t: Scope, ...flags: string[]) {
    const started = await session(t, AGENTS["Claude Code"], ({ on, project }) => {
      const config = JSON.parse(readFileSync(join(on.home, ".claude.json"), "utf8"));
      const projects = { [project]: { hasTrustDialogAccepted: true } };
      write(on, ".claude.json", { ...config, projects });
      return [CLAUDE, "--model", "sonnet", ...flags];
    });
    await started.screen.shows(/❯/);
    await sleep(2000);
    return started;
  }

  async function planning(t: Scope) {
    const started = await claude(t, "--permission-mode", "plan");
    await started.submit("go");
    const first = await started.model.next();
    const [file_path] = JSON.stringify(first.body).match(/\/[^ "]*\/plans\/[\w-]+\.md/) ?? [];
    const written = await first.call("Write", { file_path, content: PLAN });
    return { ...started, turn: await written.call("ToolSearch", { query: "select:ExitPlanMode" }) };
  }

  const options = (...labels: string[]) =>
    labels.map((label) => ({ label, description: `Means ${label}` }));
  const QUESTIONS = [
    { question: "Which store?", header: "Store", options: options("Redis", "SQL") },
    { question: "Also?", header: "Extras", options: options("Tag", "Mail"), multiSelect: true },
    { question: "When?", header: "Time", options: options("Now", "Later") },
  ].map((question) => ({ multiSelect: false, ...question }));

  test("keeps planning on comments, and gets those that come with an approval", async (t) => {
    let { turn, window } = await planning(t);
    for (const words of [COMMENT, LONG]) {
      const asked = turn.call("ExitPlanMode", {});
      await review(await window(), undefined, words);
      turn = await asked;
      assert.ok(turn.said.includes(words), turn.said);
      assert.doesNotMatch(turn.said, /has approved|Exited Plan Mode/);
    }
    const asked = turn.call("ExitPlanMode", {});
    await review(await window(), /^Approve/, COMMENT);
    const { said } = await asked;
    assert.match(said, /User has approved your plan.*Exited Plan Mode/s);
    assert.ok(said.includes(COMMENT), said);
  });

  test("asks in its terminal after a cancel, and takes a plain approval", async (t) => {
    const { turn, window, screen, submit } = await planning(t);
    const first = turn.call("ExitPlanMode", {});
    await cancel(await window());
    await screen.answer(/Would you like to proceed/, "Escape");
    await screen.shows(/Rejected/);
    await submit("again");
    const second = (await first).call("ExitPlanMode", {});
    await review(await window(), /^Approve/, "");
    assert.match((await second).said, /User has approved your plan/);
  });

  test("takes a plan out of the inbox once the terminal has answered it", async (t) => {
    let { turn, window, screen, submit } = await planning(t);
    const refuse = () => screen.keys("3").then(() => submit("smaller steps"));
    for (const answer of [refuse, () => screen.keys("2")]) {
      const asked: Promise<Turn> = turn.call("ExitPlanMode", {});
      const page = await window();
      await screen.shows(/Would you like to proceed/);
      await answer();
      turn = await asked;
      await says(page, /This question has ended/);
      await page.close();
    }
    assert.match(turn.said, /User has approved your plan/);
  });

  test("gets each answer of its own questions, from the inbox or its terminal", async (t) => {
    const { model, submit, window, screen } = await claude(t, "--permission-mode", "acceptEdits");
    await submit("go");
    const asked = (await model.next()).call("AskUserQuestion", { questions: QUESTIONS });
    const page = await window();
    await page.getByText("Means Redis").click();
    await page.getByRole("textbox", { name: "Which store?" }).fill("version 7");
    for (const name of ["Tag", "Mail"]) await page.getByRole("checkbox", { name }).check();
    await page.getByRole("textbox", { name: "When?" }).fill("Friday");
    await send(page, COMMENT);
    const turn = await asked;
    assert.match(turn.said, /"Which store\?"="Redis" notes: version 7/);
    assert.match(turn.said, /"Also\?"="Tag, Mail".*"When\?"="Friday"/);
    assert.ok(turn.said.includes(COMMENT), turn.said);
    await says(page, /Reply sent/);
    await page.close();

    const again = turn.call("AskUserQuestion", { questions: [QUESTIONS[0]] });
    const stale = await window();
    await screen.answer(/Means SQL/, "2");
    assert.match((await again).said, /"Which store\?"="SQL"/);
    await says(stale, /This question has ended/);
  });

  test("stops a prompt that holds a secret", async (t) => guardsPrompts(await claude(t)));
});

describe("Codex", { concurrency: 2 }, () => {
  async function codex(t: Scope) {
    const started = await session(t, AGENTS["Codex in code mode"], ({ on, project }) => {
      const trust = `\n[projects."${project}"]\ntrust_level = "trusted"\n`;
      appendFileSync(join(on.home, ".codex/config.toml"), trust);
      // Its background server would outlive the test.
      return [AGENTS.Codex.command[0], "--no-daemon"];
    });
    await started.screen.answer(/Trust all/, "2", "Enter");
    await started.screen.shows(/Ask Codex/);
    await sleep(1000);
    return started;
  }

  test("gets comments on a plan, and asks for the approval itself", async (t) => {
    const { on, model, screen, submit, window } = await codex(t);
    const proposal = `<proposed_plan>\n${PLAN}</proposed_plan>`;
    await submit("/plan");
    await screen.shows(/Plan mode/);
    await submit("go");
    let turn = await model.next();
    for (const [pick, words, expected] of [
      [/^Keep planning/, COMMENT, /has not approved.*carts_old.* 一周.\nThen drop it/s],
      [/^Approve/, LONG, /before they give their approval.*first.*reply\.txt.*last/s],
    ] as const) {
      turn.finish(proposal);
      await review(await window(), pick, words);
      turn = await model.next();
      const message: Json = turn.body.input.at(-1);
      assert.equal(message.role, "user");
      assert.match(message.content[0].text, expected);
      assert.doesNotMatch(message.content[0].text, /truncated/);
    }
    // The turn goes on after feedback, so its earlier plan must not be asked about again.
    turn.finish("Which week do you mean?");
    await screen.shows(/Which week do you mean/);
    await sleep(2000);
    assert.equal(on.links().length, 2);
    if (/Implement this plan/.test(await screen.screen())) await screen.keys("Escape");
    await sleep(500);
    await submit("this one");
    (await model.next()).finish(proposal);
    const interrupted = await window();
    await screen.keys("Escape");
    await says(interrupted, /This question has ended|connection to this agent is lost/);
    await interrupted.close();
    await submit("once more");
    (await model.next()).finish(proposal);
    await review(await window(), /^Approve/, "");
    await screen.shows(/Implement this plan\?/);
  });

  test("stops a prompt that holds a secret", async (t) => guardsPrompts(await codex(t)));
});

describe("Gemini CLI", { concurrency: 2 }, () => {
  async function gemini(t: Scope, ...flags: string[]) {
    const agent = AGENTS["Gemini CLI"];
    const started = await session(t, agent, () => [...agent.command.slice(0, 3), ...flags]);
    await started.screen.shows(/Type your message/);
    await sleep(2000);
    return started;
  }

  test("gets comments on a plan, and asks for the approval itself", async (t) => {
    const { model, screen, submit, window } = await gemini(t, "--approval-mode", "plan");
    await submit("go");
    let turn = await model.next();
    turn = await turn.call("write_file", { file_path: "carts.md", content: PLAN });
    for (const words of [COMMENT, LONG]) {
      const asked = turn.call("exit_plan_mode", { plan_filename: "carts.md" });
      await review(await window(), /^Keep planning/, words);
      turn = await asked;
      assert.match(turn.said, /has not approved/);
      assert.ok(turn.said.includes(words), turn.said);
    }
    const resumed = turn.call("exit_plan_mode", { plan_filename: "carts.md" });
    const interrupted = await window();
    await screen.keys("Escape");
    await says(interrupted, /This question has ended/);
    await interrupted.close();
    await screen.keys("C-u");
    await submit("once more");
    const asked = (await resumed).call("exit_plan_mode", { plan_filename: "carts.md" });
    await review(await window(), /^Approve/, "");
    await screen.answer(/Ready to start implementation/, "Enter");
    assert.match((await asked).said, /Plan approved/);
  });

  test("stops a prompt that holds a secret", async (t) => guardsPrompts(await gemini(t)));
});
