// Files and pictures in a reply.

import assert from "node:assert/strict";
import { existsSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { after, describe, test } from "node:test";
import { closeBrowser, press, profile, says, send, show } from "./support/browser.ts";
import { connect, type Json } from "./support/client.ts";
import { storedText } from "./support/inbox.ts";
import { until } from "./support/machine.ts";
import { githubToken } from "./support/samples.ts";

after(closeBrowser);

const file = (name: string, content: string | Buffer, mimeType = "text/plain") => ({
  name,
  mimeType,
  buffer: Buffer.from(content),
});

describe("attachments", { concurrency: 2 }, () => {
  test("originals are kept privately under safe names, past the server and for a day", async (t) => {
    const server = await connect(t);
    const { page, result } = await show(t, server, "Logs?");
    const files = [
      file("a $(b).txt", "one\r\n"),
      file("a $(b).txt", ""),
      file("unwanted.txt", "x"),
    ];
    await page.locator("input[type=file]").setInputFiles(files);
    await press(page, "Remove unwanted.txt");
    await send(page, "here");
    const { content, structuredContent } = await result;
    await server.close();

    const [first, second] = structuredContent.attachments;
    assert.deepEqual(first, {
      name: "a $(b).txt",
      mimeType: "text/plain",
      bytes: 5,
      path: first.path,
    });
    const names = structuredContent.attachments.map(({ path }: Json) => basename(path));
    assert.deepEqual(names, ["a___b_.txt", "2-a___b_.txt"]);
    assert.equal(readFileSync(first.path, "utf8"), "one\r\n");
    assert.deepEqual(
      [first.path, dirname(first.path)].map((path) => statSync(path).mode & 0o777),
      [0o600, 0o700],
    );
    assert.deepEqual(
      content.map((block) => block.text),
      ["User response: here", `Attached files:\n- ${first.path}\n- ${second.path}`],
    );

    const dayBefore = new Date(Date.now() - 25 * 3600_000);
    utimesSync(dirname(first.path), dayBefore, dayBefore);
    await connect(t, { on: server });
    await until(() => !existsSync(first.path));
  });

  test("pasted and dropped pictures travel as image blocks that total under 1 MB", async (t) => {
    const { page, result } = await show(t, await connect(t), "Screenshot?");
    await page.evaluate(async () => {
      async function noise(name: string, width: number, height: number) {
        const canvas = new OffscreenCanvas(width, height);
        const pixels = new ImageData(width, height);
        for (let at = 0; at < pixels.data.length; at++)
          pixels.data[at] = ((at * at * 31) % 251) ^ ((at >> 7) % 256);
        canvas.getContext("2d")?.putImageData(pixels, 0, 0);
        const data = new DataTransfer();
        data.items.add(new File([await canvas.convertToBlob()], name, { type: "image/png" }));
        return data;
      }
      const box = document.querySelector("textarea") as Element;
      const clipboardData = await noise("big.png", 1600, 1200);
      const dataTransfer = await noise("wide.png", 9000, 100);
      dataTransfer.items.add(new File(["not a picture"], "broken.png", { type: "image/png" }));
      box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
      box.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
      box.dispatchEvent(
        new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true }),
      );
    });
    const { content, structuredContent } = await result;
    const names = structuredContent.attachments.map((attachment: Json) => attachment.name);
    assert.deepEqual(names.sort(), ["big.png", "broken.png", "wide.png"]);
    const images = content.filter((block) => block.type === "image");
    assert.equal(images.length, 2);
    assert.ok(JSON.stringify(await result).length < 1_000_000);
    for (const { mimeType, data } of images) {
      const width = await page.evaluate(async (src) => {
        const image = Object.assign(new Image(), { src });
        await image.decode();
        return image.naturalWidth;
      }, `data:${mimeType};base64,${data}`);
      assert.ok(width > 500 && width <= 2000, `${width}`);
    }
  });

  test("a tall screenshot travels as slices that can be read", async (t) => {
    const { page, result } = await show(t, await connect(t), "Screenshot?");
    const tall = await (await profile(t, { viewport: { width: 1400, height: 9000 } })).newPage();
    const paragraph = "<p>The cart's total is wrong after a coupon has been removed.</p>";
    await tall.setContent(`<body style="font: 16px/2 sans-serif">${paragraph.repeat(185)}`);
    const screenshot = file("page.png", await tall.screenshot(), "image/png");
    await page.locator("input[type=file]").setInputFiles(screenshot);
    await send(page, "here");
    const { content, structuredContent } = await result;
    assert.equal(structuredContent.attachments.length, 1);
    assert.match(content[1].text ?? "", /slices that overlap/);
    assert.ok(JSON.stringify(await result).length < 1_000_000);
    const images = content.filter((block) => block.type === "image");
    assert.equal(images.length, 5);
    for (const { mimeType, data } of images) {
      await tall.goto(`data:${mimeType};base64,${data}`);
      const width = await tall.evaluate(() => document.images[0].naturalWidth);
      assert.ok(width > 1000, `${width}`);
    }
  });

  test("a file past a limit is refused and the rest are kept", async (t) => {
    const server = await connect(t);
    const { page, result } = await show(t, server, "Files?");
    const picker = page.locator("input[type=file]");
    const zeros = (name: string, bytes: number) => {
      writeFileSync(join(server.home, name), Buffer.alloc(bytes));
      return join(server.home, name);
    };
    await picker.setInputFiles([
      zeros("over.zip", 20 * 2 ** 20 + 1),
      zeros("full.zip", 20 * 2 ** 20),
    ]);
    await says(page, /over\.zip was not attached: the limit is 20 MiB/);
    await picker.setInputFiles(Array.from({ length: 10 }, (_, n) => file(`${n}.txt`, "a")));
    await says(page, /9\.txt was not attached: the limit is 10 files/);
    await press(page, "Send");
    const sizes = (await result).structuredContent.attachments.map((a: Json) => a.bytes);
    assert.deepEqual(sizes, [20 * 2 ** 20, ...Array(9).fill(1)]);
  });

  test("a credential in a text file stops the send, and is left on no disk unmasked", async (t) => {
    const server = await connect(t);
    const { page, result } = await show(t, server, "Config?");
    await page
      .locator("input[type=file]")
      .setInputFiles(file(".env", `A=1\nT=${githubToken()}\n`, "application/octet-stream"));
    await send(page, "see file");
    await page.getByRole("dialog").getByText(".env · line 2").waitFor();
    assert.equal(existsSync(join(server.home, ".cache/askback/attachments")), false);
    await press(page, "Mask and send");
    const [{ path }] = (await result).structuredContent.attachments;
    assert.equal(readFileSync(path, "utf8"), "A=1\nT=[REDACTED]\n");
    await until(() => !storedText(server.home).includes(githubToken()));
  });
});
