// Formulas as Chromium paints them.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { closeBrowser, show } from "./support/browser.ts";
import { connect } from "./support/client.ts";
import { darkest } from "./support/paint.ts";

after(closeBrowser);

test("a stretched brace or arrow is painted to both of its ends", async (t) => {
  const terms = [..."abcdefghijklmnopqrs"].join("+");
  const commands = ["underbrace", "overbrace", "overleftrightarrow", "xrightarrow"];
  const message = commands.map((name) => `$$\\${name}{${terms}}$$`).join("\n\n");
  const { page } = await show(t, await connect(t), message);
  await page.evaluate(() => document.fonts.load('1em "askback maths"'));

  const signs = await page.locator("article :is(munder, mover) > mo").all();
  assert.equal(signs.length, commands.length);
  for (const [index, sign] of signs.entries()) {
    const { y, height } = (await sign.boundingBox()) ?? assert.fail();
    const whole = (await sign.locator("..").boundingBox()) ?? assert.fail();
    for (const x of [whole.x + 10, whole.x + whole.width - 20]) {
      assert.ok((await darkest(page, { x, y, width: 10, height })) < 180, commands[index]);
    }
  }
});
