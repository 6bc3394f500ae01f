// The main job, written to run on any system. scripts/test-dist points it at each installed package.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { closeBrowser, open, profile, send, settled } from "./support/browser.ts";
import { connect } from "./support/client.ts";
import { until } from "./support/machine.ts";

after(closeBrowser);

test("a question is rendered, coloured and answered", async (t) => {
  const server = await connect(t, { env: { FEEDBACK_BROWSER: "none" } });
  const result = server.ask("# Ship it?\n\n```rust\nfn main() {}\n```");
  const [link] = await until(() => server.stderr().match(/http:\/\/127\.0\.0\.1:[\w/-]+/));
  const page = await open(await profile(t), link);
  assert.equal(await page.locator("article h1").textContent(), "Ship it?");
  await page.locator("article pre span[class]", { hasText: "fn" }).waitFor();
  await settled(page);
  await send(page, " 好\nyes ");
  assert.equal((await result).structuredContent.response, " 好\nyes ");
});
