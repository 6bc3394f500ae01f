// What the loopback server refuses.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { type IncomingMessage, request } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { assertWaiting, connect, responseOf } from "./support/client.ts";
import { visit } from "./support/page-api.ts";

function status(address: string, method: string, headers: Record<string, string> = {}) {
  return new Promise<IncomingMessage>((resolve, reject) =>
    request(address, { method, headers, agent: false }, resolve).on("error", reject).end(),
  ).then((response) => response.destroy().statusCode);
}

/** The local addresses, in the kernel's hexadecimal, on which a process listens. */
function listening(pid: number): string[] {
  const folder = `/proc/${pid}/fd`;
  const links = readdirSync(folder).map((fd) => readlinkSync(join(folder, fd)));
  const rows = ["tcp", "tcp6"].flatMap((table) =>
    readFileSync(`/proc/net/${table}`, "utf8").split("\n"),
  );
  return rows
    .map((row) => row.trim().split(/\s+/))
    .filter((row) => row[3] === "0A" && links.includes(`socket:[${row[9]}]`))
    .map((row) => row[1].split(":")[0]);
}

test("no port is open until the first question, and then only on 127.0.0.1", async (t) => {
  const server = await connect(t);
  assert.deepEqual(listening(server.pid), []);
  server.ask("Go?");
  await server.nextLink();
  assert.deepEqual(listening(server.pid), ["0100007F"]);
});

test("a link works once, and HEAD or a prefetch does not use it up", async (t) => {
  const server = await connect(t);
  const result = server.ask("private words");
  const link = await server.nextLink();
  assert.equal(await status(link, "HEAD"), 200);
  assert.equal(await status(link, "GET", { "sec-purpose": "prefetch" }), 403);
  const window = await visit(link);
  assert.match(window.html, /private words/);
  assert.equal(await status(`${window.api}/events/w`, "HEAD"), 200);

  const used = link.split("/").at(-1);
  const { origin } = window;
  for (const address of [link, origin, `${origin}/q/${used}`, `${origin}/api/${used}/markdown`]) {
    const response = await fetch(address);
    assert.ok([404, 410].includes(response.status), address);
    assert.doesNotMatch(await response.text(), new RegExp(`private|${window.api.slice(-32)}`));
  }
  assert.equal(await status(`${origin}/api/${used}/cancel`, "POST", { origin }), 404);
  await assertWaiting(result);
});

test("other hosts and other origins are refused even with the token", async (t) => {
  const server = await connect(t);
  server.ask("Go?");
  const { address, api, origin } = await visit(await server.nextLink());
  const { port } = new URL(origin);
  for (const host of [
    `rebound.example:${port}`,
    `127.0.0.1.example:${port}`,
    `localhost:${port}@a`,
  ]) {
    assert.equal(await status(address, "GET", { host }), 403, host);
  }
  for (const other of ["https://site.example", "http://127.0.0.1:1", "null"]) {
    assert.equal(await status(`${api}/more-time`, "POST", { origin: other }), 403, other);
  }
  assert.equal(await status(`${api}/more-time`, "POST"), 403);
  assert.equal(await status(`${api}/more-time`, "POST", { origin }), 200);
});

test("the page has a strict policy, no inline script, and is never cached", async (t) => {
  const server = await connect(t);
  server.ask({
    message: "Go?",
    options: ["'><script>1</script>"],
    project_directory: "'><script>",
  });
  const { address, api, html } = await visit(await server.nextLink());
  assert.deepEqual(
    html.match(/<script[^>]*>/g)?.map((tag) => tag.includes(' src="/assets/')),
    [true],
  );
  for (const url of [address, `${api}/markdown`, `${api}/nothing`]) {
    const { headers } = await fetch(url);
    const names = ["cache-control", "x-content-type-options", "x-frame-options", "referrer-policy"];
    assert.deepEqual(
      names.map((name) => headers.get(name)),
      ["no-store", "nosniff", "DENY", "no-referrer"],
    );
    const policy = headers.get("content-security-policy") ?? "";
    assert.match(policy, /^default-src 'none';.*frame-ancestors 'none'/);
    assert.doesNotMatch(policy, /'unsafe-(inline|eval)'/);
  }
});

test("a reply reaches only its own question, and a refused one leaves nothing", async (t) => {
  const server = await connect(t);
  const first = server.ask("First");
  const old = await visit(await server.nextLink());
  await old.reply("one");
  await first;
  const second = server.ask("Second");
  const window = await visit(await server.nextLink());
  const files = [{ name: "a", mime_type: "" }];
  await old.reply("stale", { files }, [new Blob(["a"])]);

  const refusals = [
    await window.reply("", { files }, [new Blob([Buffer.alloc(20 * 2 ** 20 + 1)])]),
    await window.reply("", { files }),
    await window.reply("", { files }, [new Blob(["a"]), new Blob(["no picture"])]),
    await window.reply("", { draft: { text: "", selected: [[3]] } }),
  ];
  assert.deepEqual(
    refusals.map((response) => response.status),
    [413, 400, 400, 400],
  );
  await assertWaiting(second);
  assert.equal(existsSync(join(server.home, ".cache/askback/attachments")), false);
  await window.reply("two");
  assert.equal(await responseOf(second), "two");
});
