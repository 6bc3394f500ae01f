// Results, by the name in a client's handshake. tests/clients has the clients that can be run.

import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { after, describe, test } from "node:test";
import { closeBrowser, draftOf, open, profile, says, send, show } from "./support/browser.ts";
import { assertWaiting, CLIENTS, connect } from "./support/client.ts";
import { machine } from "./support/machine.ts";
import { visit } from "./support/page-api.ts";
import { raw } from "./support/raw.ts";

after(closeBrowser);

describe("a result", { concurrency: 3 }, () => {
  test("over 8,000 bytes is saved too, and stays whole for an unknown client", async (t) => {
    const server = await connect(t);
    for (const reply of ["字".repeat(2666), "字".repeat(2667)]) {
      const result = server.ask("Go?");
      await (await visit(await server.nextLink())).reply(reply);
      const { content, structuredContent } = await result;
      const { response, responseFile } = structuredContent;
      assert.equal(response, reply);
      const opening = responseFile ? `The whole reply is saved in ${responseFile}\n\n` : "";
      assert.equal(content[0].text, `${opening}User response: ${reply}`);
      assert.equal(responseFile !== undefined, Buffer.byteLength(reply) > 8000);
      if (!responseFile) continue;
      assert.equal(readFileSync(responseFile, "utf8"), reply);
      assert.equal(statSync(responseFile).mode & 0o777, 0o600);
    }
  });

  test("fits Cline, which gets all of it as one string, and VS Code", async (t) => {
    for (const name of ["Cline", "Visual Studio Code"]) {
      const server = await connect(t, { name });
      const result = server.ask("Go?");
      await (await visit(await server.nextLink())).reply('"a"\n'.repeat(1900));
      const passed = name === "Cline" ? await result : (await result).structuredContent;
      assert.ok(JSON.stringify(passed).length <= 8000);
      assert.match(JSON.stringify(passed), /reply\.txt.*left out/);
      assert.equal("outputSchema" in server.tools[0], "structuredContent" in (await result));
    }
  });

  test("names a picture where it can't carry one, and the page says so first", async (t) => {
    const { page, result } = await show(t, await connect(t, { name: "Zed" }), "Go?");
    const file = { name: "a.png", mimeType: "image/png", buffer: await page.screenshot() };
    await page.locator("input[type=file]").setInputFiles(file);
    await page.getByText("Zed can't take pictures").waitFor();
    await send(page, "this");
    const joined = (await result).content.map((block) => block.text).join("");
    assert.match(joined, /^User response: this\nAttached files:\n- \S+a\.png\nOpen the pictures/);
  });

  test("comes before Claude Code would move its call to the background", async (t) => {
    for (const client of CLIENTS.slice(2)) {
      const env = { FEEDBACK_CALL_LIMIT: "99970", CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS: "10000" };
      const server = await connect(t, { name: "claude-code", client, env });
      assert.match(server.instructions ?? "", /^Call interactive_feedback when/);
      const result = server.ask("Go?");
      await visit(await server.nextLink());
      assert.match((await result).structuredContent.note, /Call await_feedback with id/);
    }
  });

  test("can be awaited in a known client that has no call limit, unless that is off", async (t) => {
    const awaits = async (name: string, FEEDBACK_CALL_LIMIT: string) => {
      const { tools } = await connect(t, { name, env: { FEEDBACK_CALL_LIMIT } });
      return tools.some((tool) => tool.name === "await_feedback");
    };
    assert.equal(await awaits("codex-mcp-client", ""), true);
    assert.equal(await awaits("codex-mcp-client", "off"), false);
    assert.equal(await awaits("someone-else", ""), false);
  });

  test("is not called sent until the client has taken it", async (t) => {
    const server = await raw(t, machine(t));
    const { result } = server.call("interactive_feedback", { message: "Go?" });
    const page = await open(await profile(t), await server.nextLink());
    server.child.stdout.pause();
    // More than a pipe and its reader's buffer hold.
    await send(page, "字".repeat(100_000));
    await assertWaiting(says(page, /Reply sent/), 1500);
    server.child.stdout.resume();
    await result;
    await says(page, /Reply sent/);
  });

  test("is kept, and not called sent, if the client has closed its end", async (t) => {
    const server = await raw(t, machine(t));
    server.request("tools/call", { name: "interactive_feedback", arguments: { message: "Go?" } });
    const page = await open(await profile(t), await server.nextLink());
    server.child.stdout.destroy();
    await send(page, "into the void");
    await says(page, /never delivered/);
    assert.equal(await draftOf(page), "into the void");
  });
});
