// Tidy in the page, against a scripted model.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, type TestContext, test } from "node:test";
import { assertAccessible, closeBrowser, draftOf, press, show } from "./support/browser.ts";
import { assertWaiting, connect, responseOf } from "./support/client.ts";
import { machine, until } from "./support/machine.ts";
import { edits, hangs, model, type Step, status } from "./support/model.ts";

after(closeBrowser);

const mendsTypos = edits((draft) => draft.replaceAll("teh", "the"));

async function start(t: TestContext, draft: string, steps: Step[], dotEnv = "") {
  const llm = await model(t, ...steps);
  const on = machine(t, llm.env);
  writeFileSync(join(on.home, ".env"), dotEnv);
  const { page, result } = await show(t, await connect(t, { on }), "Go?");
  await page.locator("textarea").fill(draft);
  await press(page, "Tidy");
  return { llm, page, result, dialog: page.getByRole("dialog") };
}

test("there is no Tidy without a model", async (t) => {
  const { page } = await show(t, await connect(t), "Go?");
  assert.equal(await page.getByRole("button", { name: "Tidy" }).count(), 0);
});

test("each changed word is shown, and nothing is sent", async (t) => {
  const draft = "ya tell ann@corp.io, do not ship <b>today</b>";
  const tidied = "Yes tell ann@corp.io, do ship <b>today</b>";
  const step = edits((text) => text.replace("ya", "Yes").replace("not ", ""));
  const { llm, page, result, dialog } = await start(t, draft, [step]);
  await dialog.getByText("2 changes").waitFor();
  assert.deepEqual(await dialog.locator("del").allTextContents(), ["ya", " not"]);
  assert.deepEqual(await dialog.locator("ins").allTextContents(), ["Yes"]);
  assert.equal(await dialog.locator("b").count(), 0);
  await assertAccessible(page);
  await press(page, "Show result");
  await dialog.getByText(tidied).waitFor();
  await press(page, "Discard");
  await page.keyboard.type("!");
  assert.equal(await draftOf(page), `${draft}!`);

  await press(page, "Tidy");
  await press(page, "Accept");
  assert.equal(await draftOf(page), `${tidied}!`);
  assert.equal(llm.requests[0].prompt, draft.replace("ann@corp.io", "{{private_0}}"));
  await assertWaiting(result);
});

for (const sentences of [1, 600, 6000]) {
  test(`accepting can be undone and redone (${sentences} sentences)`, async (t) => {
    const draft = "Please look at teh second proposal. ".repeat(sentences);
    const tidied = draft.replaceAll("teh", "the");
    const { page, result } = await start(t, draft, [mendsTypos]);
    const holds = (text: string) => until(async () => (await draftOf(page)) === text);
    await press(page, "Accept");
    await holds(tidied);
    await page.locator("textarea:focus").waitFor();
    await page.keyboard.type("x");
    for (const [keys, text] of [
      ["Control+z", tidied],
      ["Control+z", draft],
      ["Control+Shift+z", tidied],
    ]) {
      await page.keyboard.press(keys);
      await holds(text);
    }
    await press(page, "Undo");
    await holds(draft);
    await page.keyboard.press("Control+Enter");
    assert.ok((await responseOf(result)).includes("teh second"));
  });
}

test("typing after Discard goes into the reply", async (t) => {
  const { page, dialog } = await start(t, "see teh log", [mendsTypos]);
  await dialog.locator("ins").waitFor();
  await press(page, "Discard");
  await page.keyboard.type(" and go");
  assert.equal(await draftOf(page), "see teh log and go");
});

test("a failure says so, keeps the draft and offers Retry", async (t) => {
  const draft = "mail teh report to ann@corp.io";
  const { llm, page, dialog } = await start(t, draft, [status(401)]);
  await dialog.getByText(/401.*LLM_API_KEY/).waitFor();
  await assertAccessible(page);
  for (const damaged of ["", "{private_0}", "{{private_0}} {{private_0}}"]) {
    const asked = llm.requests.length;
    llm.script(edits((text) => text.replace("{{private_0}}", damaged)));
    await press(page, "Retry");
    await until(() => llm.requests.length === asked + 2);
    await dialog.getByText(/private value/).waitFor();
    assert.equal(await dialog.getByRole("button", { name: "Accept" }).count(), 0);
    assert.equal(await draftOf(page), draft);
  }
  llm.script(mendsTypos);
  await press(page, "Retry");
  await press(page, "Accept");
  assert.equal(await draftOf(page), "mail the report to ann@corp.io");
});

test("a placeholder that was typed, and a repository's key, come back as they were", async (t) => {
  const key = "plain/words only";
  const draft = `teh template has {{private_0}} for ann@corp.io, in ${key}`;
  const { llm, page } = await start(t, draft, [mendsTypos], `LLM_API_KEY="${key}"`);
  await press(page, "Accept");
  assert.equal(await draftOf(page), draft.replace("teh", "the"));
  assert.equal(
    llm.requests[0].prompt,
    "teh template has {{private_0}} for {{private_1}}, in {{private_2}}",
  );
});

test("discarding stops the request to the model", async (t) => {
  const { llm, page } = await start(t, "teh draft", [hangs]);
  await until(() => llm.requests.length === 1);
  await press(page, "Discard");
  await until(() => llm.requests[0].aborted);
});
