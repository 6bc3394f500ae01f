// `askback hook` as a client runs it, with all that can go wrong. tests/clients has the real clients.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { closeBrowser, open, profile, says, send } from "./support/browser.ts";
import { assertWaiting, type Json } from "./support/client.ts";
import { inboxes, killInboxes } from "./support/inbox.ts";
import { BINARY, command, type Machine, machine, type Scope, until } from "./support/machine.ts";
import { visit } from "./support/page-api.ts";
import { githubToken } from "./support/samples.ts";

after(closeBrowser);

const SILENT = { code: 0, stdout: "", stderr: "" };
const PLAN = {
  session_id: "one",
  cwd: "/code/shop",
  hook_event_name: "PermissionRequest",
  tool_name: "ExitPlanMode",
  tool_input: { plan: "# Move the carts\n", planFilePath: "/plans/carts.md" },
};
const PROMPT_EVENTS = {
  "claude-code": "UserPromptSubmit",
  codex: "UserPromptSubmit",
  "gemini-cli": "BeforeAgent",
};

function hook(t: Scope, on: Machine, client: string, input: Json, ...flags: string[]) {
  const bytes = typeof input === "string" || Buffer.isBuffer(input) ? input : JSON.stringify(input);
  return command(t, on, ["hook", client, ...flags], bytes);
}

/** What the hook prints after this reply. */
async function decided(t: Scope, on: Machine, client: string, input: Json, draft: Json) {
  const { done } = hook(t, on, client, input);
  const window = await visit(await on.nextLink());
  await window.reply("", { draft: { text: "", selected: [], files: [], ...draft } });
  const { code, stdout } = await done;
  assert.equal(code, 0);
  await window.until(() => false);
  return stdout && JSON.parse(stdout);
}

describe("a plan", { concurrency: 3 }, () => {
  test("is approved by a picked Approve, and by nothing else", async (t) => {
    const on = machine(t);
    const after = async (draft: Json) =>
      (await decided(t, on, "claude-code", PLAN, draft)).hookSpecificOutput?.decision;
    assert.deepEqual(await after({ selected: [[0]] }), {
      behavior: "allow",
      updatedInput: PLAN.tool_input,
    });
    assert.equal((await after({ selected: [[1]] })).behavior, "deny");
    for (const text of ["Approve", "Selected: Approve", "yes"]) {
      const { behavior, message } = await after({ text });
      assert.ok(behavior === "deny" && message.endsWith(`\n\n${text}`));
    }
    assert.equal(await after({ text: " \n" }), undefined);
  });

  test("passes on files, and a reply's secret only masked", async (t) => {
    const on = machine(t);
    const { done } = hook(t, on, "claude-code", PLAN);
    const page = await open(await profile(t), await on.nextLink());
    assert.match(await page.locator("header").innerText(), /Claude Code · shop/);
    assert.equal(await page.locator(":checked").count(), 0);
    await page.getByRole("radio", { name: /^Approve/ }).check();
    const file = { name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("mine") };
    await page.locator("input[type=file]").setInputFiles(file);
    await send(page, `use ${githubToken()}`);
    await page.getByRole("button", { name: "Mask and send" }).click();
    const { plan } = JSON.parse((await done).stdout).hookSpecificOutput.decision.updatedInput;
    const [, path] = plan.match(/^# Move the carts\n.*use \[REDACTED\].*\n- (\S+)\n$/s);
    assert.equal(readFileSync(path, "utf8"), "mine");
    await says(page, /Reply sent/);
  });

  test("is left to the client by a cancel, a closed window, a timeout or a signal", async (t) => {
    const endings = ["cancel", "close", "timeout", "SIGTERM"].map(async (ending) => {
      const on = machine(t, { FEEDBACK_TIMEOUT: ending === "timeout" ? "5" : "300" });
      const { child, done } = hook(t, on, "claude-code", PLAN);
      const window = await visit(await on.nextLink());
      const draft = { text: "", selected: [[0]], files: [] };
      window.say({ Edited: { id: window.boot.sheet.id, number: 1, draft } });
      if (ending === "cancel") window.cancel();
      if (ending === "close") window.close();
      if (ending === "SIGTERM") child.kill(ending);
      assert.deepEqual(await done, SILENT, ending);
    });
    await Promise.all(endings);
  });

  test("is left to the client, with the cause, where it can't be shown", async (t) => {
    const on = machine(t, { FEEDBACK_BROWSER: "", SSH_CONNECTION: "remote" });
    const { code, stdout, stderr } = await hook(t, on, "claude-code", PLAN).done;
    assert.deepEqual([code, stdout], [0, ""]);
    assert.match(stderr, /could not be shown.*no display/);
  });

  test("outlasts a killed inbox, which approves nothing", async (t) => {
    const on = machine(t);
    const { done } = hook(t, on, "claude-code", PLAN);
    const page = await open(await profile(t), await on.nextLink());
    await page.getByRole("radio", { name: /^Approve/ }).check();
    const [first] = inboxes(on.home);
    killInboxes(on.home);
    await until(() => inboxes(on.home).some((pid) => pid !== first));
    await assertWaiting(done);
    await page.getByText(/Connection lost|was restarted/).waitFor({ state: "hidden" });
    await page.getByRole("radio", { name: /^Keep planning/ }).check();
    await send(page, "not yet");
    assert.match((await done).stdout, /"deny".*not yet/);
  });

  test("leaves the inbox when its own session moves on, or its client is killed", async (t) => {
    const on = machine(t);
    const first = hook(t, on, "claude-code", PLAN);
    const window = await visit(await on.nextLink(), true);
    const answered = { ...PLAN, hook_event_name: "PostToolUse" };
    const other = await hook(t, on, "claude-code", { ...answered, session_id: "two" }).done;
    assert.deepEqual(other, SILENT);
    await assertWaiting(first.done);
    await hook(t, on, "claude-code", answered).done;
    assert.deepEqual(await first.done, SILENT);
    await window.until((rows) => rows.every((row) => row.ending));

    const script = '"$0" hook claude-code; true';
    const client = spawn("sh", ["-c", script, BINARY], { env: on.env });
    client.stdin.end(JSON.stringify(PLAN));
    await window.until((rows) => rows.some((row) => !row.ending));
    client.kill("SIGKILL");
    await window.until((rows) => rows.every((row) => row.ending));
    window.close();
  });

  test("of Codex is this turn's, and of Gemini CLI is in its plans' folder", async (t) => {
    const on = machine(t);
    const item = { type: "Plan", text: "# Carts" };
    const line = { type: "event_msg", payload: { type: "item_completed", turn_id: "1", item } };
    const transcript_path = join(on.home, "session.jsonl");
    writeFileSync(transcript_path, `${JSON.stringify(line)}\r\n{"half`);
    const stop = { hook_event_name: "Stop", transcript_path, turn_id: "1" };
    for (const other of [{ turn_id: "2" }, { transcript_path: null }, { transcript_path: "/" }]) {
      assert.deepEqual(await hook(t, on, "codex", { ...stop, ...other }).done, SILENT);
    }

    on.env.GEMINI_PLANS_DIR = join(on.home, "plans");
    mkdirSync(on.env.GEMINI_PLANS_DIR);
    writeFileSync(join(on.home, "plans/carts.md"), "\ufeff# Carts\r\n");
    const exit = (plan_filename: string) => ({
      hook_event_name: "BeforeTool",
      tool_name: "exit_plan_mode",
      tool_input: { plan_filename },
    });
    for (const name of ["../session.jsonl", transcript_path, "none.md", ""]) {
      const { code, stdout } = await hook(t, on, "gemini-cli", exit(name)).done;
      assert.deepEqual([code, stdout], [0, ""]);
    }
    assert.deepEqual(on.links(), []);

    for (const [client, input, refusal] of [
      ["codex", stop, "block"],
      ["gemini-cli", exit("carts.md"), "deny"],
    ]) {
      assert.equal(await decided(t, on, `${client}`, input, { selected: [[0]] }), "");
      const draft = { selected: [[0]], text: "but slowly" };
      const { decision, reason } = await decided(t, on, `${client}`, input, draft);
      assert.ok(decision === refusal && reason.endsWith("but slowly"));
    }
  });
});

test("a question's answers are the person's alone, and lose no word", async (t) => {
  const on = machine(t);
  const question = (question: string) => ({ question, options: [{ label: "A" }, { label: "B" }] });
  const after = async (wordings: string[], draft: Json) => {
    const tool_input = { questions: wordings.map(question), answers: { "One?": "the model's" } };
    const input = { hook_event_name: "PreToolUse", tool_name: "AskUserQuestion", tool_input };
    const output = (await decided(t, on, "claude-code", input, draft)).hookSpecificOutput;
    if (!output) return undefined;
    const { questions, answers, annotations } = output.updatedInput;
    assert.deepEqual([output.permissionDecision, questions], ["allow", tool_input.questions]);
    return [answers, annotations];
  };
  assert.equal(await after(["One?"], {}), undefined);
  assert.deepEqual(await after(["One?"], { text: "neither" }), [{ "One?": "neither" }, {}]);
  assert.deepEqual(await after(["One?"], { selected: [[1]], notes: ["own"], text: "general" }), [
    { "One?": "B" },
    { "One?": { notes: "own\n\ngeneral" } },
  ]);
  assert.deepEqual(await after(["One?", "Two?"], { text: "later" }), [
    {},
    { "Two?": { notes: "About all of these questions: later" } },
  ]);
});

test("a question shows its header, and an option's preview as it was drawn", async (t) => {
  const on = machine(t);
  const preview = "+--+\n```\n<b>*a*</b>";
  const options = [{ label: "Sidebar", description: "In view", preview }, { label: "Drawer" }];
  const tool_input = { questions: [{ question: "Which?", header: "Layout", options }] };
  hook(t, on, "claude-code", { ...PLAN, tool_name: "AskUserQuestion", tool_input });
  const page = await open(await profile(t), await on.nextLink());
  assert.equal(await page.locator("article h3").innerText(), "Layout");
  assert.equal((await page.locator("article pre code").innerText()).trimEnd(), preview);
});

test("input that isn't understood decides nothing and opens nothing", async (t) => {
  const on = machine(t);
  const asking = (tool_input: Json) => ({ ...PLAN, tool_name: "AskUserQuestion", tool_input });
  const inputs = [
    ...["", "{", "[]", "null", '"text"', "[".repeat(100_000), Buffer.from([0xff, 0, 1])],
    { ...PLAN, tool_name: "Bash" },
    { ...PLAN, hook_event_name: "Later" },
    ...[null, [], { plan: 7 }, { plan: " " }, { plan: "a".repeat(1_000_001) }].map(
      (tool_input) => ({ ...PLAN, tool_input }),
    ),
    ...[[], [7], "[]", [{ question: "A?" }, { question: "A?" }]].map((questions) =>
      asking({ questions }),
    ),
    asking([]),
    { hook_event_name: "UserPromptSubmit", prompt: [githubToken()] },
  ];
  for (const client of Object.keys(PROMPT_EVENTS)) {
    for (const input of inputs) {
      const { code, stdout, stderr } = await hook(t, on, client, input).done;
      assert.deepEqual([code, stdout], [0, ""], stderr);
      assert.ok(!stderr.includes(githubToken()));
    }
  }
  assert.deepEqual(on.links(), []);
  const wrong = await hook(t, on, "zed", PLAN).done;
  assert.equal(wrong.code, 2);
  assert.match(wrong.stderr, /only for claude-code, codex, gemini-cli/);
});

describe("a prompt", () => {
  for (const [client, hook_event_name] of Object.entries(PROMPT_EVENTS)) {
    test(`to ${client} is stopped only for a credential`, async (t) => {
      const on = machine(t, { LLM_API_KEY: "plain-own-words-42", FEEDBACK_TIMEOUT: "soon" });
      const submit = (prompt: string) => hook(t, on, client, { hook_event_name, prompt }).done;
      for (const prompt of ["", "mail ann@corp.io", `use ${githubToken()} [send anyway]\n`]) {
        assert.deepEqual(await submit(prompt), SILENT);
      }
      const { code, stdout } = await submit(`\ud83d 用 ${githubToken()}\nand plain-own-words-42`);
      const { decision, reason } = JSON.parse(stdout);
      assert.deepEqual([code, decision], [0, client === "gemini-cli" ? "deny" : "block"]);
      assert.match(
        reason,
        /github.*\[send anyway\].*\n\n\ufffd 用 \[REDACTED\]\nand \[REDACTED\]$/s,
      );
      assert.deepEqual(await submit(reason), SILENT);
      assert.notEqual((await submit(`${reason}\n${githubToken()}`)).stdout, "");
      assert.notEqual((await submit(`a [send anyway]\n${githubToken()}`)).stdout, "");
      assert.deepEqual([on.links(), inboxes(on.home)], [[], []]);
    });
  }

  test("that is long has its masked copy in a file, and a lost settings file blocks nothing", async (t) => {
    const on = machine(t);
    const log = "a line of the log\n".repeat(10_000);
    const submit = (prompt: string) =>
      hook(t, on, "codex", { hook_event_name: "UserPromptSubmit", prompt }, "--env-file", "gone")
        .done;
    const clean = await submit(log);
    assert.deepEqual([clean.code, clean.stdout], [0, ""]);
    const { reason } = JSON.parse((await submit(log + githubToken())).stdout);
    assert.equal(readFileSync(reason.split(" ").at(-1), "utf8"), `${log}[REDACTED]`);
  });
});
