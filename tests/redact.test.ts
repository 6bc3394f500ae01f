// `askback redact`, and what the guard makes of files and of configured keys.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { closeBrowser, open, press, profile, send } from "./support/browser.ts";
import { connect, responseOf } from "./support/client.ts";
import { BINARY, command, machine, until } from "./support/machine.ts";
import { usage } from "./support/raw.ts";
import { githubToken } from "./support/samples.ts";

after(closeBrowser);

const TOKEN = githubToken();
const KEY = "configured-key-0123";

test("askback redact changes nothing but the secrets", (t) => {
  const { env, home } = machine(t, { LLM_API_KEY: KEY });
  const text = `PASSWORD=hunter2\r\n\t${TOKEN} é\0\r${KEY}`;
  const masked = "PASSWORD=[REDACTED]\r\n\t[REDACTED] é\0\r[REDACTED]";
  const redact = (input: Buffer) => spawnSync(BINARY, ["redact"], { env, cwd: home, input }).stdout;
  const encodings = [
    (it: string) => Buffer.from(`\ufeff${it}`),
    (it: string) => Buffer.from(it, "latin1"),
    (it: string) => Buffer.from(it, "utf16le"),
    (it: string) => Buffer.from(`密${it}\n密`).subarray(1, -1),
  ];
  for (const encode of encodings) {
    assert.deepEqual(redact(encode(text)), encode(masked));
    assert.deepEqual(redact(encode(masked)), encode(masked));
  }
  assert.equal(redact(Buffer.from(`\ufeff${text}`, "utf16le")).toString(), masked);
  assert.equal(redact(Buffer.alloc(0)).length, 0);
});

test("it gives each line as it comes, in constant memory, and leaves quietly", async (t) => {
  const { child, output, done } = command(t, machine(t), ["redact"]);
  child.stdin.write(`one ${TOKEN}\ntwo ${TOKEN.slice(0, 20)}`);
  await until(() => output.stdout === "one [REDACTED]\n");
  child.stdin.end(`${TOKEN.slice(20)}\n`);
  assert.equal((await done).stdout, "one [REDACTED]\ntwo [REDACTED]\n");

  const flood = spawn(BINARY, ["redact"], { env: machine(t).env });
  t.after(() => void flood.kill());
  let complaints = "";
  flood.stderr.on("data", (data) => (complaints += data));
  flood.stdin.on("error", () => {});
  flood.stdout.resume();
  const block = Buffer.from(`${"GET /index.html 200\n".repeat(50_000)}${TOKEN}\n`);
  for (let n = 0; n < 200; n++) if (!flood.stdin.write(block)) await once(flood.stdin, "drain");
  assert.ok(usage(flood.pid ?? 0).memory < 40);
  flood.stdout.destroy();
  flood.stdin.write(block);
  assert.deepEqual([(await once(flood, "close"))[0], complaints], [0, ""]);
});

test("a key in a file of any encoding is stopped, and masked in place", async (t) => {
  const server = await connect(t);
  const result = server.ask("The log?");
  const page = await open(await profile(t), await server.nextLink());
  const file = (key: string) =>
    Buffer.concat([Buffer.from("é\0\n"), Buffer.from(`用 ${key}\r\n`, "utf16le").subarray(0, -1)]);
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "a.log", mimeType: "text/plain", buffer: file(TOKEN) });
  await send(page, "here");
  await press(page, "Mask and send");
  const [{ path }] = (await result).structuredContent.attachments;
  assert.deepEqual(readFileSync(path), file("[REDACTED]"));
});

test("neither a dummy key nor a repository's .env alters a reply", async (t) => {
  const on = machine(t, { LLM_API_KEY: "ollama" });
  writeFileSync(join(on.home, ".env"), "LLM_API_KEY=v2-on-prod1\n");
  const server = await connect(t, { on });
  const result = server.ask("Go?");
  const reply = "Run ollama pull, but do not deploy v2-on-prod1";
  await send(await open(await profile(t), await on.nextLink()), reply);
  assert.equal(await responseOf(result), reply);
});
