// Native dialogs: real zenity on a virtual display, and the other systems' scripts as far as they
// can be taken on Linux.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type TestContext, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Script } from "node:vm";
import { connect, TIMED_OUT } from "./support/client.ts";
import { commandLine, type Desktop, desktop } from "./support/desktop.ts";
import { storedText } from "./support/inbox.ts";
import { type Env, ROOT, until } from "./support/machine.ts";
import { githubToken } from "./support/samples.ts";

const MESSAGE = /--ok-label=Reply… --cancel-label=Cancel/;
const REPLY = /--editable/;

async function start(t: TestContext, env: Env = {}) {
  const screen = await desktop(t);
  // No locale is passed on, just as with a real client.
  const server = await connect(t, {
    env: { FEEDBACK_UI: "native", DISPLAY: screen.display, ...env },
  });
  return { screen, server };
}

/** Where zenity 3 and 4 put their last button, the rows of a list, and "Send as it is". */
async function layout(screen: Desktop) {
  const old = (await screen.run("zenity", "--version")).startsWith("3.");
  return old
    ? { button: -25, row: 48, step: 25, tick: 26, toKeep: ["shift+Tab"] }
    : { button: -50, row: 150, step: 29, tick: 42, toKeep: ["Tab", "Tab"] };
}

async function accept(screen: Desktop) {
  await screen.click(-60, (await layout(screen)).button);
}

async function pick(screen: Desktop, rows: readonly number[]) {
  const { row, step, tick } = await layout(screen);
  // zenity fills a list after showing it, and gives no sign of having finished.
  await sleep(1000);
  for (const position of rows) await screen.click(tick, row + step * position);
}

async function openReply(screen: Desktop) {
  await screen.next(MESSAGE);
  await accept(screen);
  return screen.next(REPLY);
}

test("the message is shown as text, and only the reply comes back", async (t) => {
  const { screen, server } = await start(t, { LLM_API_KEY: "model-key" });
  const result = server.ask("**Keep** `file_name_here` when x < 3 & <b 中文 \\n $(id)?");
  const window = await screen.next(MESSAGE);
  assert.match(window.title, /^askback · test-agent/);
  assert.equal(await screen.copy(), "Keep file_name_here when x < 3 & <b 中文 \\n $(id)?");
  assert.doesNotMatch(window.words, /file_name_here/);
  assert.doesNotMatch(readFileSync(`/proc/${window.pid}/environ`, "utf8"), /model-key/);

  await accept(screen);
  await screen.next(REPLY);
  const reply = "  是的 😀\r\n\n--help | %s \\n\t\n";
  await screen.paste(reply);
  await accept(screen);
  assert.deepEqual((await result).structuredContent, {
    submitted: true,
    response: reply,
    timedOut: false,
  });
});

test("an empty reply is an answer, but stray keys are not", async (t) => {
  const { screen, server } = await start(t);
  const result = server.ask("Go?");
  const window = await openReply(screen);
  await screen.key("Return", "space", "BackSpace", "BackSpace");
  assert.ok(commandLine(window.pid));
  await accept(screen);
  assert.deepEqual((await result).structuredContent, {
    submitted: true,
    response: "",
    timedOut: false,
  });
});

test("a million characters can be read, and stay on screen beside the reply", async (t) => {
  const { screen, server } = await start(t);
  const lines = `${"字 word ".repeat(14)}.\n`.repeat(9_999);
  const message = `${lines.padEnd(1e6 - 8, "z")}\nThe end`;
  const result = server.ask(message);
  await screen.next(MESSAGE);
  assert.equal(await screen.copy(["ctrl+End", "shift+Home"]), "The end");
  await accept(screen);
  await screen.next(REPLY);
  await until(async () => (await screen.windows()).length === 2);
  await screen.key("y");
  await accept(screen);
  assert.equal((await result).structuredContent.response, "y");
  await until(async () => (await screen.windows()).length === 0);
});

test("choices start empty, and come back with the reply", async (t) => {
  const { screen, server } = await start(t);
  const questions = [
    { question: "Which <b>store</b>?", options: ["a|b", "TRUE", "--help"] },
    { question: "Why?" },
    { question: "Where?", options: ["东", "南", "西"], multiSelect: true },
    { question: "When?", options: ["now", "later"] },
  ];
  const result = server.ask({ message: "Some choices", questions });
  await screen.next(MESSAGE);
  assert.match(await screen.copy(), /1\. Which <b>store<\/b>\?\n +• a\|b\n.*2\. Why\?/s);
  await accept(screen);
  for (const [window, rows, keys] of [
    [/--text=1\/4/, [1], ""],
    [/answer to question 2/, [], "fast"],
    [/--text=3\/4/, [0, 2, 3], ""],
    [/answer to question 3/, [], "north"],
    [/--text=4\/4/, [], ""],
    [/Anything to add/, [], "ok"],
  ] as const) {
    await screen.next(window);
    await (keys ? screen.key(...keys) : pick(screen, rows));
    await accept(screen);
  }
  const { answers, response } = (await result).structuredContent;
  assert.deepEqual(
    answers.map((it: { selected: string[] }) => it.selected),
    [["a|b"], [], ["东", "西"], []],
  );
  assert.deepEqual([answers[1].text, answers[2].text], ["fast", "north"]);
  assert.match(response, /a\|b.*fast.*north.*ok$/s);
});

test("a secret stops the first send, and going back keeps the reply", async (t) => {
  const { screen, server } = await start(t);
  const reply = `use ghp_${randomBytes(60).toString("base64").replace(/\W/g, "").slice(0, 36)}`;
  for (const [button, expected] of [
    ["mask", "use [REDACTED]"],
    ["keep", reply],
  ] as const) {
    const result = server.ask(`Token to ${button}?`);
    await openReply(screen);
    await screen.paste(reply);
    await accept(screen);
    assert.doesNotMatch((await screen.next(/holds a secret/)).words, /ghp_/);
    // The default button goes back, so that a key still held from sending lets nothing out.
    await screen.key("Return");
    await screen.next(REPLY);
    assert.equal(await screen.copy(), reply);
    await accept(screen);
    await screen.next(/holds a secret/);
    await screen.key(...(button === "mask" ? ["Tab"] : (await layout(screen)).toKeep), "space");
    assert.equal((await result).structuredContent.response, expected);
  }
});

test("cancelling, closing, crashing and losing the display end differently", async (t) => {
  const { screen, server } = await start(t);
  const ending = async (end: (pid: number) => unknown) => {
    const result = server.ask("Go?");
    await end((await screen.next(MESSAGE)).pid);
    return (await result).content[0].text as string;
  };
  assert.equal(await ending(() => screen.key("Escape")), "User cancelled");
  assert.equal(await ending(() => screen.key("alt+F4")), "User cancelled");
  assert.match(await ending((pid) => process.kill(pid, "SIGKILL")), /^Dialog error: .*SIGKILL/);
  assert.match(await ending(() => screen.stop()), /^Dialog error: the native dialog failed/);
  assert.match((await server.ask("Again?")).content[0].text as string, /^Dialog error: .*display/);
});

test("with no display, the error says what to set", async (t) => {
  const server = await connect(t, { env: { FEEDBACK_UI: "native", SSH_CONNECTION: "remote" } });
  const result = await server.ask("Go?");
  assert.equal(result.isError, true);
  assert.match(result.structuredContent.error, /no display.*DISPLAY.*ssh -L/);
});

test("a timeout sends nothing, and the same question offers the draft back", async (t) => {
  const { screen, server } = await start(t, { FEEDBACK_TIMEOUT: "10" });
  const result = server.ask("Go?");
  await openReply(screen);
  await screen.key("n", "o");
  assert.deepEqual((await result).structuredContent, TIMED_OUT);
  server.ask("Go?");
  await openReply(screen);
  assert.equal(await screen.copy(), "no");
});

test("the draft is kept when the dialog's own timer is late", async (t) => {
  const { screen, server } = await start(t, { FEEDBACK_TIMEOUT: "6" });
  const result = server.ask("Go?");
  const overdue = sleep(7000);
  const { pid } = await openReply(screen);
  await screen.paste("no");
  process.kill(pid, "SIGSTOP");
  await overdue;
  process.kill(pid, "SIGCONT");
  assert.deepEqual((await result).structuredContent, TIMED_OUT);
  server.ask("Go?");
  await openReply(screen);
  assert.equal(await screen.copy(), "no");
});

test("an answer in an earlier window outlasts a killed server", async (t) => {
  const { screen, server } = await start(t);
  const question = {
    message: "Two things",
    questions: [{ question: "Why?" }, { question: "When?" }],
  };
  const reachFirstBox = async () => {
    await screen.next(MESSAGE);
    await accept(screen);
    await screen.next(/answer to question 1/);
  };
  server.ask(question);
  await reachFirstBox();
  await screen.paste("for speed");
  await accept(screen);
  await screen.next(/answer to question 2/);
  process.kill(server.pid, "SIGKILL");

  const env = { FEEDBACK_UI: "native", DISPLAY: screen.display };
  (await connect(t, { on: server, env })).ask(question);
  await reachFirstBox();
  assert.equal(await screen.copy(), "for speed");
});

test("Esc cancels and keeps the text, for the next server too, until it is sent", async (t) => {
  const { screen, server } = await start(t);
  const style = join(server.home, ".config/gtk-3.0/gtk.css");
  mkdirSync(dirname(style), { recursive: true });
  writeFileSync(style, "/* mine */");
  const typed = server.ask("Go?");
  await openReply(screen);
  await screen.key("n", "o", "Escape");
  assert.equal((await typed).content[0].text, "User cancelled");
  const unread = server.ask("Go?");
  await screen.next(MESSAGE);
  await screen.key("Escape");
  await unread;
  await server.close();

  const env = { FEEDBACK_UI: "native", DISPLAY: screen.display };
  const sent = (await connect(t, { on: server, env })).ask("Go?");
  await openReply(screen);
  await accept(screen);
  assert.equal((await sent).structuredContent.response, "no");
  await until(
    () => !storedText(server.home, "drafts") && /"Answered"/.test(storedText(server.home)),
  );
  assert.equal(readFileSync(style, "utf8"), "/* mine */");
});

test("a reply is kept if the time ends during the secret warning", async (t) => {
  const { screen, server } = await start(t, { FEEDBACK_TIMEOUT: "8" });
  const result = server.ask("Token?");
  await openReply(screen);
  await screen.paste(githubToken());
  await accept(screen);
  await screen.next(/holds a secret/);
  assert.deepEqual((await result).structuredContent, TIMED_OUT);
  server.ask("Token?");
  await openReply(screen);
  assert.equal(await screen.copy(), githubToken());
});

test("the watchdog ends a dialog that is stuck", async (t) => {
  const { screen, server } = await start(t, { FEEDBACK_TIMEOUT: "5" });
  for (const reach of [() => screen.next(MESSAGE), () => openReply(screen)]) {
    const result = server.ask("Go?");
    const { pid } = await reach();
    process.kill(pid, "SIGSTOP");
    assert.equal((await result).structuredContent.timedOut, true);
    await until(() => !commandLine(pid));
  }
});

test("no dialog outlives its call or its server", async (t) => {
  const screen = await desktop(t);
  for (const end of ["cancel", "close", "SIGTERM", "SIGKILL"]) {
    const env = { FEEDBACK_UI: "auto", FEEDBACK_LANGUAGE: "zh", DISPLAY: screen.display };
    const server = await connect(t, { env });
    const call = new AbortController();
    server.ask("继续吗？", { signal: call.signal });
    const { pid } = await screen.next(/--ok-label=回复/);
    if (end === "cancel") call.abort();
    else if (end === "close") await server.close();
    else process.kill(server.pid, end);
    await until(() => !commandLine(pid));
  }
});

test("the PowerShell script parses, and its text survives both ways", () => {
  const text = ` 中文 😀 "'$(exit 9) \\/Date(1)\\/ ${"x".repeat(1e6)}\n`;
  // Dot-sourcing parses the whole script, and draws nothing.
  const program = `
    . $env:DIALOG
    $boxes = [Collections.ArrayList]::new()
    [void]$boxes.Add(@())
    [void]$boxes.Add(@([pscustomobject]@{ Checked = $true; Tag = 0 }))
    [void]$boxes.Add(@(0..2 | ForEach-Object { [pscustomobject]@{ Checked = $_ -ne 1; Tag = $_ } }))
    $notes = '', '"是"', '' | ForEach-Object { [pscustomobject]@{ Text = $_ } }
    Write-Outcome $null (Read-Form).text.Replace("\`n", "\`r\`n") $boxes $notes`;
  const printed = execFileSync("pwsh", ["-NoProfile", "-NonInteractive", "-Command", program], {
    input: JSON.stringify({ text }),
    maxBuffer: 1 << 24,
    env: {
      ...process.env,
      DIALOG: join(ROOT, "host/src/native/dialog.ps1"),
      POWERSHELL_TELEMETRY_OPTOUT: "1",
      POWERSHELL_UPDATECHECK: "Off",
    },
  });
  assert.deepEqual(JSON.parse(printed.toString()), {
    button: null,
    text,
    selected: [[], [0], [0, 2]],
    notes: ["", '"是"', ""],
  });
});

test("the macOS script parses", () => {
  assert.doesNotThrow(
    () => new Script(readFileSync(join(ROOT, "host/src/native/dialog.js"), "utf8")),
  );
});
