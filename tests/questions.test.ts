// Each question's own words, and keys and clicks that must not go astray.

import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import type { Page } from "playwright-core";
import {
  answerable,
  assertAccessible,
  closeBrowser,
  draftOf,
  press,
  says,
  send,
  settled,
  show,
  showing,
} from "./support/browser.ts";
import { assertWaiting, connect, type Json, responseOf } from "./support/client.ts";
import { storedText } from "./support/inbox.ts";
import { until } from "./support/machine.ts";
import { githubToken } from "./support/samples.ts";

after(closeBrowser);

const RELEASE = {
  message: "Release?",
  questions: [
    { question: "Where?", options: [{ label: "Staging", description: "Reset nightly" }, "Prod"] },
    { question: "When?", options: ["Now", "Later"] },
    { question: "Which suite?" },
  ],
};

const box = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });

describe("a question's own words", { concurrency: 2 }, () => {
  test("come back under that question, and outlast a reload", async (t) => {
    const server = await connect(t);
    const { page, result } = await show(t, server, RELEASE);
    assert.ok(await page.getByText("Reset nightly").isVisible());
    await page.getByRole("radio", { name: "Staging" }).click();
    await box(page, "Where?").fill("the <b>EU</b> one");
    await box(page, "When?").click();
    await page.keyboard.type("Friday");
    await page.keyboard.press("Tab");
    await page.keyboard.type("Smoke\n  then 冒烟");
    await assertAccessible(page);
    await until(() => storedText(server.home, "drafts").includes("冒烟"));
    await page.reload();
    await answerable(page);
    assert.equal(await box(page, "When?").inputValue(), "Friday");
    await send(page, "Go.");
    const { answers, response } = (await result).structuredContent;
    assert.deepEqual(answers, [
      { question: "Where?", selected: ["Staging"], text: "the <b>EU</b> one" },
      { question: "When?", selected: [], text: "Friday" },
      { question: "Which suite?", selected: [], text: "Smoke\n  then 冒烟" },
    ]);
    assert.equal(
      response,
      "Where?\nSelected: Staging\nNote: the <b>EU</b> one\n\nWhen?\nAnswer: Friday\n\n" +
        "Which suite?\nAnswer: Smoke\n  then 冒烟\n\nOn the whole:\nGo.",
    );
  });

  test("are not taken from the general reply", async (t) => {
    const server = await connect(t);
    const picked = await show(t, server, RELEASE);
    await picked.page.getByRole("radio", { name: "Now" }).click();
    await send(picked.page, "Smoke");
    assert.match(await responseOf(picked.result), /Now\n\nWhich suite\?\n\(no answer\)\n\nSmoke$/);
    const typed = await show(t, server, RELEASE);
    await send(typed.page, "Smoke");
    assert.equal(await responseOf(typed.result), "Smoke");
  });

  test("pass the secret guard, and reach the history masked", async (t) => {
    const server = await connect(t);
    const { page, result } = await show(t, server, RELEASE);
    await box(page, "Which suite?").fill(`all, with ${githubToken()}`);
    await page.keyboard.press("Control+Enter");
    await page.getByRole("dialog").getByText("Which suite? · line 1").waitFor();
    await press(page, "Go back");
    await page.keyboard.type(" please");
    await page.keyboard.press("Control+Enter");
    await press(page, "Mask and send");
    assert.equal((await result).structuredContent.answers[2].text, "all, with [REDACTED] please");
    await until(() => storedText(server.home, "history").includes("[REDACTED] please"));
    await until(() => !storedText(server.home).includes(githubToken()));
  });

  test("stay with their question, and are offered to a rewording", async (t) => {
    const server = await connect(t);
    const call = new AbortController();
    const { page } = await show(t, server, RELEASE, { signal: call.signal });
    await box(page, "When?").fill("Friday");
    await box(page, "Which suite?").fill("Smoke");
    const other = server.ask({ ...RELEASE, message: "Another" });
    await page.locator("nav").getByText("Another").click();
    await showing(page, "Another");
    assert.equal(await box(page, "When?").inputValue(), "");
    await page.keyboard.press("Escape");
    await other;
    await showing(page, "Release?");
    assert.equal(await box(page, "When?").inputValue(), "Friday");

    call.abort();
    await says(page, /agent cancelled/);
    const reworded = server.ask({ message: "Ship?", questions: [{ question: "Which suite?" }] });
    await showing(page, "Ship?");
    await press(page, "Restore draft");
    await press(page, "Send");
    assert.equal(
      await responseOf(reworded),
      "Which suite?\nAnswer: Smoke\n\nOn the whole:\nWhen? Friday",
    );
  });

  test("have fields in the client's form", async (t) => {
    let fields: Json;
    const form = async ({ requestedSchema }: Json) => {
      fields = requestedSchema.properties;
      const content = { choice_1: "Prod", text_1: "EU", choice_2: "Never", text_3: githubToken() };
      return { action: "accept", content };
    };
    const server = await connect(t, { env: { FEEDBACK_UI: "client" }, form });
    const { answers } = (await server.ask(RELEASE)).structuredContent;
    assert.deepEqual(fields.text_3, { type: "string", title: "Which suite?" });
    assert.deepEqual(
      answers.map((answer: Json) => [...answer.selected, answer.text]),
      [["Prod", "EU"], ["Never"], ["[REDACTED]"]],
    );
  });
});

describe("keys and clicks", { concurrency: 2 }, () => {
  test("typing after a click on anything goes into the reply", async (t) => {
    const { page, result } = await show(t, await connect(t), { message: "Go?", options: ["Yes"] });
    await settled(page);
    const steps = [
      () => page.getByText("Yes", { exact: true }).click(),
      () => press(page, "+5 min"),
      () => press(page, "Cancel").then(() => press(page, "Keep writing")),
      () => press(page, "Cancel").then(() => page.keyboard.press("Escape")),
    ];
    for (const step of steps) {
      await step();
      await page.keyboard.type(" 好 a");
    }
    await page.locator("article p").click();
    await page.keyboard.type("quite so");
    await press(page, "Settings");
    await page.keyboard.type(", yes");
    await page.evaluate(() => navigator.clipboard.writeText("!"));
    await page.locator("article p").click();
    await page.keyboard.press("Control+v");
    await until(async () => (await draftOf(page)).endsWith("!"));
    await page.keyboard.press("Control+Enter");
    assert.equal(await responseOf(result), `Selected: Yes\n\n${" 好 a".repeat(4)}quite so, yes!`);
  });

  test("a control that was reached by keys keeps them", async (t) => {
    const { page } = await show(t, await connect(t), { message: "Go?", options: ["Yes", "No"] });
    await settled(page);
    await page.keyboard.press("Shift+Tab");
    await page.keyboard.press("Space");
    const first = await page.locator(":checked:focus").getAttribute("aria-label");
    await page.keyboard.press("ArrowDown");
    assert.notEqual(await page.locator(":checked:focus").getAttribute("aria-label"), first);
    await page.keyboard.type("but soon");
    assert.equal(await draftOf(page), "but soon");
  });

  test("a double click picks once, and removes one file", async (t) => {
    const { page, result } = await show(t, await connect(t), {
      message: "Go?",
      questions: [{ question: "Also?", options: ["Tag", "Notify"], multiSelect: true }],
      options: ["Yes"],
    });
    await page.getByText("Yes", { exact: true }).dblclick();
    await page.getByRole("checkbox", { name: "Tag" }).dblclick();
    const file = (name: string) => ({ name, mimeType: "text/plain", buffer: Buffer.from("x") });
    await page.locator("input[type=file]").setInputFiles(["1.txt", "2.txt", "3.txt"].map(file));
    await page.getByText("3.txt").waitFor();
    await page.getByRole("button", { name: "Remove 1.txt" }).dblclick({ delay: 40 });
    assert.equal(await page.locator(":checked").count(), 2);
    await press(page, "Send");
    const { response, attachments } = (await result).structuredContent;
    assert.equal(response, "Selected: Yes\n\nAlso?\nSelected: Tag");
    assert.deepEqual(
      attachments.map((it: Json) => it.name),
      ["2.txt", "3.txt"],
    );
  });

  test("the click that brings the window forward ends nothing", async (t) => {
    const { page, result } = await show(t, await connect(t), "Go?");
    await settled(page);
    await page.evaluate("document.hasFocus = () => false");
    for (const name of ["Cancel", "Send"]) await press(page, name);
    await assertWaiting(result);
    await page.evaluate("delete document.hasFocus");
    await press(page, "Send");
    assert.equal(await responseOf(result), "");
  });
});
