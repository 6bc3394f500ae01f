// Comments on passages and diffs, and what changed since the last version.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { Page } from "playwright-core";
import {
  assertAccessible,
  closeBrowser,
  open,
  press,
  profile,
  send,
  settled,
  show,
  showing,
} from "./support/browser.ts";
import { assertWaiting, connect, responseOf } from "./support/client.ts";
import { storedText } from "./support/inbox.ts";
import { command, machine, until } from "./support/machine.ts";
import { githubToken, seeded } from "./support/samples.ts";

after(closeBrowser);

const PLAN = `# Plan

## Import

Read each row,
then call \`db.commit()\` and log it.

## Export

- Write the file
  - Call \`db.commit()\`, and \`db.commit()\` again

\`\`\`py
if ready:
    db.flush()
    """Two
    lines"""
\`\`\`

| Step | Risk |
|-|-|
| Import | low |
| Export | $x^2$ high |
`;

/** Selects the `nth` place in the message that has this text. */
async function select(page: Page, text: string, nth = 0): Promise<void> {
  await page.locator("article").evaluate(
    (article, [text, nth]) => {
      const nodes: Text[] = [];
      const walker = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
      while (walker.nextNode()) {
        if (!walker.currentNode.parentElement?.closest(".comment"))
          nodes.push(walker.currentNode as Text);
      }
      const start = nodes
        .map((it) => it.data)
        .join("")
        .split(text, nth + 1)
        .join(text).length;
      const point = (at: number): [Text, number] => {
        for (const node of nodes) {
          if (at <= node.length) return [node, at];
          at -= node.length;
        }
        throw new Error(`no "${text}"`);
      };
      document.querySelector("main")?.focus();
      getSelection()?.setBaseAndExtent(...point(start), ...point(start + text.length));
    },
    [text, nth] as const,
  );
}

async function comment(page: Page, text: string, tool = "Comment"): Promise<void> {
  await press(page, tool);
  await page.locator(".comment textarea:focus").fill(text);
  await press(page, "Add");
  await page.locator("[name=reply]:focus").waitFor();
}

const marked = (page: Page) =>
  page.evaluate(() => [...CSS.highlights.values()].flatMap((ranges) => [...ranges].map(String)));

async function sendAll(page: Page, text = ""): Promise<void> {
  await settled(page);
  await page.locator("[name=reply]").fill(text);
  await press(page, "Send");
}

test("each comment reaches the agent with its heading, lines and quote, in the message's order", async (t) => {
  const { page, result } = await show(t, await connect(t), PLAN);
  await select(page, "db.commit()", 2);
  await press(page, "Remove this");
  await select(page, "db.commit()", 0);
  await comment(page, "Once,\nat the end <b>");
  await select(page, "2 high");
  await comment(page, "medium", "Suggest");
  await page.getByText("flush").click();
  await comment(page, "Why?");
  assert.equal(await page.locator(".comment-count").innerText(), "4 comments");
  assert.deepEqual(await marked(page), ["db.commit()", "db.flush()", "db.commit()", "2 high"]);
  await assertAccessible(page);
  await sendAll(page, "Otherwise fine.");

  const { comments, response } = (await result).structuredContent;
  assert.deepEqual(comments, [
    { lines: [6, 6], quote: "db.commit()", comment: "Once,\nat the end <b>" },
    { lines: [11, 11], quote: "db.commit()", comment: "Remove this." },
    { lines: [15, 15], quote: "db.flush()", comment: "Why?" },
    { lines: [23, 23], quote: "$x^2$ high", comment: "Replace with:\nmedium" },
  ]);
  assert.equal(
    response,
    [
      'Comment on line 6, under "Import":\n> db.commit()\nOnce,\nat the end <b>',
      'Comment on line 11, under "Export", occurrence 2 on that line:\n> db.commit()\nRemove this.',
      'Comment on line 15, under "Export":\n> db.flush()\nWhy?',
      'Comment on line 23, under "Export":\n> $x^2$ high\nReplace with:\nmedium',
      "On the whole:\nOtherwise fine.",
    ].join("\n\n"),
  );
});

test("a comment's lines hold its words, wherever it is made", async (t) => {
  const random = seeded(5);
  const shapes = [
    "@",
    "@\n@ **@**",
    "## @",
    "- @\n  @\n  - @\n\n  @",
    "> @\n>\n> 1. @",
    "|@|@|\n|-|-|\n|@|@|",
    "```js\n@\n\n\n\n\n\n/* @\n@ */\n```",
    "    @\n    @",
    "<details>\n<summary>@</summary>\n@\n\n@\n</details>",
    "@\n$$\na\n$$\n@",
    "@<br>@",
  ];
  let count = 0;
  const message = Array.from({ length: 30 }, () => shapes[random(shapes.length)])
    .join("\r\n\r\n---\n\n")
    .replaceAll("@", () => `w${count++}x`);
  const { page, result } = await show(t, await connect(t), message);
  const words = [...new Set(Array.from({ length: 30 }, () => random(count)))]
    .sort((a, b) => a - b)
    .map((n) => `w${n}x`);
  for (const word of words.toReversed()) {
    await select(page, word);
    await press(page, "Remove this");
  }
  await sendAll(page);
  const lineOf = (word: string) => message.split("\n").findIndex((it) => it.includes(word)) + 1;
  assert.deepEqual(
    (await result).structuredContent.comments,
    words.map((quote) => ({
      lines: [lineOf(quote), lineOf(quote)],
      quote,
      comment: "Remove this.",
    })),
  );
});

test("a drag takes whole lines of code and none of the page, and Esc only ends a selection", async (t) => {
  const { page, result } = await show(
    t,
    await connect(t),
    "Run:\n\n```\none a\n  two b\nthree\n```\n\nThe end",
  );
  async function drag(from: { x: number; y: number }, to: { x: number; y: number }) {
    await page.mouse.move(from.x, from.y);
    await page.mouse.down();
    await page.mouse.move(to.x, to.y, { steps: 4 });
    await page.mouse.up();
  }
  await settled(page);
  const code = (await page.locator("pre code").boundingBox()) ?? assert.fail();
  await drag({ x: code.x + 20, y: code.y + 10 }, { x: code.x + 30, y: code.y + 30 });
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");
  await page.locator("[name=reply]:focus").waitFor();
  await assertWaiting(result);
  await drag({ x: code.x + 20, y: code.y + 10 }, { x: code.x + 30, y: code.y + 30 });
  await comment(page, "a");
  const end = (await page.getByText("The end").boundingBox()) ?? assert.fail();
  await drag({ x: end.x + 1, y: end.y + 10 }, { x: 800, y: 690 });
  await comment(page, "b");
  await sendAll(page);
  assert.deepEqual((await result).structuredContent.comments, [
    { lines: [4, 5], quote: "one a\n  two b", comment: "a" },
    { lines: [9, 9], quote: "The end", comment: "b" },
  ]);
});

test("keys alone choose lines, comment and send", async (t) => {
  const { page, result } = await show(
    t,
    await connect(t),
    "One\n\nTwo\n\n```\nthree\nfour\n```\n\nFive",
  );
  await settled(page);
  const keys = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key, { delay: 30 });
  };
  await keys("Alt+c", "ArrowDown", "ArrowDown", "Shift+ArrowDown", "Enter");
  await page.locator(".comment textarea:focus").waitFor();
  // The second press must not send.
  await keys("n", "o", "Control+Enter", "Control+Enter");
  await page.locator("[name=reply]:focus").waitFor();
  await assertWaiting(result);
  await keys("Alt+c", "ArrowDown", "Delete", "Control+Enter");
  assert.deepEqual((await result).structuredContent.comments, [
    { lines: [6, 7], quote: "three\nfour", comment: "no" },
    { lines: [10, 10], quote: "Five", comment: "Remove this." },
  ]);
});

test("comments are edited, deleted, kept through a reload, and sent even if never added", async (t) => {
  const server = await connect(t);
  const { page, result } = await show(t, server, PLAN);
  for (const word of ["Read each", "Write the", "low"]) {
    await select(page, word);
    await comment(page, `on ${word}`);
  }
  await select(page, "log it");
  await press(page, "Comment");
  await page.getByRole("button", { name: "Edit" }).nth(1).click();
  await page.locator(".comment textarea:focus").waitFor();
  await page.keyboard.type(" disk");
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Delete" }).last().click();
  await press(page, "Undo");
  await page.getByRole("button", { name: "Delete" }).first().dblclick();
  await until(
    () => /the disk/.test(storedText(server.home)) && !/on Read/.test(storedText(server.home)),
  );
  await page.reload();
  await page.locator(".comment .said", { hasText: "on low" }).waitFor();
  assert.deepEqual(await marked(page), ["Write the", "low"]);
  await settled(page);
  await select(page, "Risk");
  await press(page, "Comment");
  await page.locator(".comment textarea:focus").fill("unfinished");
  await press(page, "Send");
  const { comments } = (await result).structuredContent;
  assert.deepEqual(
    comments.map((it: { comment: string }) => it.comment),
    ["on Write the disk", "unfinished", "on low"],
  );
});

test("a secret in a comment is stopped, masked and never stored in the history", async (t) => {
  const server = await connect(t);
  const { page, result } = await show(t, server, PLAN);
  await select(page, "log it");
  await comment(page, `use ${githubToken()}`);
  await sendAll(page);
  await page.locator(".secret", { hasText: "log it" }).waitFor();
  await press(page, "Mask and send");
  assert.doesNotMatch(JSON.stringify(await result), /ghp_/);
  assert.match(await responseOf(result), /use \[REDACTED\]$/);
  await until(
    () => /"Answered"/.test(storedText(server.home)) && !/ghp_/.test(storedText(server.home)),
  );
});

test("unsent comments come back in place on the same message, and as quotations on another", async (t) => {
  const server = await connect(t);
  const stop = new AbortController();
  const { page } = await show(t, server, PLAN, { signal: stop.signal });
  await select(page, "log it");
  await comment(page, "Where?");
  await until(() => /Where\?/.test(storedText(server.home)));
  stop.abort();
  const again = new AbortController();
  server.ask(PLAN, { signal: again.signal });
  await page.getByRole("button", { name: /^Restore/ }).click();
  await until(async () => `${await marked(page)}` === "log it");
  again.abort();
  server.ask("Something else?");
  await showing(page, "Something else?");
  await page.getByRole("button", { name: /^Restore/ }).click();
  await until(async () => (await page.locator("[name=reply]").inputValue()) === "> log it\nWhere?");
  assert.deepEqual(await marked(page), []);
});

test("where a paragraph's breaks are not its source's, a comment has all of its lines", async (t) => {
  const { page, result } = await show(
    t,
    await connect(t),
    "a<br>b\nfirst\nc\n\n`d\ne`\nsecond [f](https://example.test) g",
  );
  await select(page, "first");
  await press(page, "Remove this");
  await select(page, "second f (example.test) g");
  await press(page, "Remove this");
  await sendAll(page);
  assert.deepEqual((await result).structuredContent.comments, [
    { lines: [1, 3], quote: "first", comment: "Remove this." },
    { lines: [5, 7], quote: "second f g", comment: "Remove this." },
  ]);
});

test("a restored draft brings no approval to another message", async (t) => {
  const [server, stop] = [await connect(t), new AbortController()];
  const options = ["Approve", "Keep planning"];
  const { page } = await show(t, server, { message: "Tidy up?", options }, { signal: stop.signal });
  await page.getByLabel("Approve").check();
  await page.locator("[name=reply]").fill("hm");
  await until(() => /"hm"/.test(storedText(server.home)));
  stop.abort();
  const result = server.ask({ message: "Drop the database?", options });
  await showing(page, "Drop");
  await page.getByRole("button", { name: /^Restore/ }).click();
  await settled(page);
  await press(page, "Send");
  assert.equal(await responseOf(result), "hm");
});

const DIFF = `diff --git a/old.py b/src/new.py
similarity index 80%
rename from old.py
rename to src/new.py
--- a/old.py
+++ b/src/new.py
@@ -10,3 +20,4 @@ def f():
 keep = 1
-limit = 30
+limit = 300
+return limit
 end = 2
diff --git a/gone.txt b/gone.txt
deleted file mode 100644
--- a/gone.txt
+++ /dev/null
@@ -1 +0,0 @@
-bye
\\ No newline at end of file
`;

test("a diff piped into askback ask is coloured, and its comments give file, side and lines", async (t) => {
  const on = machine(t);
  const { done } = command(t, on, ["ask"], DIFF);
  const page = await open(await profile(t), await on.nextLink());
  await page.locator(".line .key", { hasText: "return" }).waitFor();
  assert.deepEqual(await page.locator(".diff :is(ins, del)").allInnerTexts(), ["30", "300"]);
  await page.locator(".line.del").first().click();
  await comment(page, "was right");
  await select(page, "300\n+return");
  await press(page, "Suggest");
  assert.equal(await page.locator(".comment textarea").inputValue(), "limit = 300\nreturn limit");
  await page.keyboard.type("s");
  await page.locator(".line", { hasText: "bye" }).click();
  await press(page, "Remove this");
  await assertAccessible(page);
  await sendAll(page);
  const { comments, response } = JSON.parse((await done).stdout);
  const inNew = { file: "src/new.py", side: "new", fileLines: [21, 22] };
  assert.deepEqual(comments, [
    {
      lines: [9, 9],
      quote: "-limit = 30",
      comment: "was right",
      file: "src/new.py",
      side: "old",
      fileLines: [11, 11],
    },
    {
      lines: [10, 11],
      quote: "+limit = 300\n+return limit",
      comment: "Replace with:\nlimit = 300\nreturn limits",
      ...inNew,
    },
    {
      lines: [18, 18],
      quote: "-bye",
      comment: "Remove this.",
      file: "gone.txt",
      side: "old",
      fileLines: [1, 1],
    },
  ]);
  assert.match(
    response,
    /^Comment on src\/new\.py, old line 11 \(message line 9\):\n> -limit = 30\nwas right/,
  );
});

test("a revision has its changed blocks marked, and shows its changes beside the earlier comments", async (t) => {
  const server = await connect(t);
  const first = await show(t, server, PLAN);
  await select(first.page, "log it");
  await comment(first.page, "Log <b>where</b>?");
  await select(first.page, "low");
  await comment(first.page, "Really?");
  await sendAll(first.page, "See the comments");
  await first.result;

  const unrelated = await show(
    t,
    server,
    "Shall I also bump the version number and tag the release, or leave that to you?",
  );
  await settled(unrelated.page);
  assert.equal(await unrelated.page.locator("[data-changed], .show-changes").count(), 0);
  await send(unrelated.page, "later");
  await unrelated.result;

  const revised = PLAN.replace("log it", "log it to stderr").replace(
    "- Write the file",
    "- Stream the file",
  );
  const elsewhere = await connect(t, { on: server, env: { CLAUDE_PROJECT_DIR: "/" } });
  const other = await show(t, elsewhere, revised);
  await settled(other.page);
  assert.equal(await other.page.locator(".show-changes").count(), 0);
  await send(other.page, "no");
  await other.result;

  const { page } = await show(t, server, revised);
  await page.getByRole("button", { name: /^Changes/ }).waitFor();
  const lines = await page
    .locator("[data-changed]")
    .evaluateAll((all) => all.map((it) => it.dataset.lines));
  assert.deepEqual([lines, await page.locator("ins, del").count()], [["5-6", "10-11"], 0]);
  await press(page, "Changes");
  await page.locator(".change").first().waitFor();
  assert.deepEqual(await page.locator("ins, del").allInnerTexts(), [
    " to stderr",
    "Write",
    "Stream",
  ]);
  assert.match(
    await page.locator(".change").first().innerText(),
    /^Import\n.*to stderr.*Log <b>where<\/b>\?$/s,
  );
  assert.match(await page.locator(".unchanged").innerText(), /low.*Really\?/s);
  await assertAccessible(page);
  await page.keyboard.press("Escape");
  await page.locator("article").waitFor();
});
