// What the loopback server refuses.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { type IncomingMessage, request } from "node:http";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { assertWaiting, connect, type Json, responseOf } from "./support/client.ts";
import { inboxes, killInboxes, stored, storedText } from "./support/inbox.ts";
import { until } from "./support/machine.ts";
import { visit, type Window } from "./support/page-api.ts";

function status(address: string, method: string, headers: Record<string, string> = {}) {
  return new Promise<IncomingMessage>((resolve, reject) =>
    request(address, { method, headers, agent: false }, resolve).on("error", reject).end(),
  ).then((response) => response.destroy().statusCode);
}

/**
 * Sends one byte more of file `f` than is allowed, and then waits for the status. Anything written
 * after that byte would race with the server's closing of the connection.
 */
function sendEndlessFile(window: Window, to: string, draft: Json) {
  const part = (name: string) => `--b\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n`;
  const submission = JSON.stringify({
    id: "large",
    page: "page",
    edits: 0,
    draft,
    secrets: "Check",
  });
  const headers = {
    origin: window.origin,
    "content-type": "multipart/form-data; boundary=b",
    "content-length": 21 * 2 ** 20,
  };
  return new Promise<IncomingMessage>((resolve, reject) => {
    const options = { method: "POST", headers, agent: false };
    const sending = request(`${window.api}/questions/${to}/reply`, options, resolve);
    sending.on("error", reject).write(`${part("submission")}${submission}\r\n${part("f")}`);
    sending.write(Buffer.alloc(20 * 2 ** 20 + 1));
  }).then((response) => response.destroy().statusCode);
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
  assert.deepEqual([listening(server.pid), inboxes(server.home)], [[], []]);
  server.ask("Go?");
  await server.nextLink();
  assert.deepEqual([server.pid, ...inboxes(server.home)].map(listening), [[], ["0100007F"]]);
});

test("the inbox gets no model key, and still stops a reply that holds it", async (t) => {
  const key = "plain-looking-words";
  const env = { LLM_API_KEY: key, LLM_API_BASE: "http://ann:hunter22@127.0.0.1:9/v1" };
  const server = await connect(t, { env });
  const result = server.ask("Go?");
  const window = await visit(await server.nextLink());
  const [pid] = inboxes(server.home);
  for (const file of ["environ", "cmdline"]) {
    assert.doesNotMatch(readFileSync(`/proc/${pid}/${file}`, "utf8"), /plain-looking|hunter22/);
  }
  assert.equal((await (await window.reply(`use ${key}`)).json()).Secrets.total, 1);
  await window.reply(`use ${key}`, { secrets: "Keep" });
  assert.equal(await responseOf(result), `use ${key}`);
  await until(
    () => /use \[REDACTED]/.test(storedText(server.home)) && !storedText(server.home).includes(key),
  );
});

test("all that is stored is private", async (t) => {
  const server = await connect(t);
  server.ask("Go?");
  const window = await visit(await server.nextLink());
  const draft = { text: "mine", selected: [], files: [] };
  window.say({ Edited: { id: window.boot.sheet.id, number: 1, draft } });
  const [file] = await until(() =>
    Object.keys(stored(server.home))
      .find((it) => !it.includes("/_"))
      ?.split("\n"),
  );
  const state = join(server.home, ".local/state/askback");
  const modes = [file, dirname(file), state, join(state, "run")].map(
    (it) => statSync(it).mode & 0o777,
  );
  assert.deepEqual(modes, [0o600, 0o700, 0o700, 0o700]);
});

test("whoever wins the race for a link loses the window when the browser comes", async (t) => {
  const server = await connect(t);
  const result = server.ask("private words");
  const link = await server.nextLink();
  const thief = await visit(link, true);
  assert.equal((await fetch(link)).status, 410);
  await thief.until(() => false);
  assert.equal((await thief.reply("yes, drop it")).status, 404);
  assert.equal((await fetch(`${thief.api}/history`)).status, 404);
  assert.equal((await thief.post(`../../open/${thief.boot.window.resume}`)).status, 404);

  await (await visit(await server.nextLink())).reply("mine");
  assert.equal(await responseOf(result), "mine");
});

test("a token is worth nothing once its window has gone, or its inbox", async (t) => {
  const server = await connect(t);
  const ends = [
    (old: Window) => old.reply("done"),
    (old: Window) => old.close(),
    () => killInboxes(server.home),
  ];
  let result = server.ask("private words");
  let window = await visit(await server.nextLink());
  for (const [round, end] of ends.entries()) {
    const old = window;
    await end(old);
    if (round < 2) result = result.then(() => server.ask("private words"));
    window = await visit(await server.nextLink());
    assert.equal(window.origin, old.origin);
    for (const address of [old.address, `${old.api}/history`]) {
      const response = await fetch(address);
      assert.equal(response.status, 404);
      assert.doesNotMatch(await response.text(), /private words/);
    }
    assert.equal((await old.post(`../../open/${old.boot.window.resume}`)).status, 404);
  }
});

test("a link works once, and HEAD or a prefetch does not use it up", async (t) => {
  const server = await connect(t);
  const result = server.ask("private words");
  const link = await server.nextLink();
  assert.equal(await status(link, "HEAD"), 200);
  assert.equal(await status(link, "GET", { "sec-purpose": "prefetch" }), 403);
  const window = await visit(link);
  assert.match(window.html, /private words/);

  const used = link.split("/").at(-1);
  const { origin } = window;
  for (const address of [origin, `${origin}/w/${used}`, `${origin}/api/${used}/history`, link]) {
    const response = await fetch(address);
    assert.ok([404, 410].includes(response.status), address);
    assert.doesNotMatch(await response.text(), new RegExp(`private|${window.api.slice(-32)}`));
  }
  assert.equal(await status(`${origin}/api/${used}/preferences`, "POST", { origin }), 404);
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
    assert.equal(await status(`${api}/history`, "DELETE", { origin: other }), 403, other);
    const connection = `${address.replace("/w/", "/connection/")}/page`;
    assert.equal(await status(connection, "GET", { origin: other }), 403, other);
  }
  assert.equal(await status(`${api}/history`, "DELETE"), 403);
  assert.equal(await status(`${api}/history`, "DELETE", { origin }), 200);
});

test("the page has a strict policy, no inline script, and is never cached", async (t) => {
  const server = await connect(t);
  server.ask({
    message: "Go?",
    options: ["'><script>1</script>"],
    project_directory: "'><script>",
  });
  const { address, api, question, html } = await visit(await server.nextLink());
  assert.deepEqual(
    html.match(/<script[^>]*>/g)?.map((tag) => tag.includes(' src="/assets/')),
    [true, true],
  );
  for (const url of [address, `${question}/markdown`, `${api}/nothing`]) {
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
  const [first, second] = [server.ask("First"), server.ask("Second")];
  const window = await visit(await server.nextLink(), true);
  await window.reply("one");
  assert.equal(await responseOf(first), "one");
  const file = { id: "f", name: "a", mime_type: "", bytes: 1 };
  const draft = { text: "stale", selected: [], files: [file] };
  assert.equal(await (await window.reply("", { draft }, { f: new Blob(["a"]) })).json(), "Ended");

  const to = (await window.until((rows) => rows.find((row) => !row.ending))).id;
  assert.equal(await sendEndlessFile(window, to, draft), 413);
  const refusals = [
    await window.reply("", { to, draft }),
    await window.reply(
      "",
      { to, draft },
      { f: new Blob(["a"]), picture: new Blob(["no picture"]) },
    ),
    await window.reply("", { to, draft: { text: "stale", selected: [[3]], files: [] } }),
  ];
  assert.deepEqual(
    refusals.map((response) => response.status),
    [410, 400, 400],
  );
  await assertWaiting(second);
  // The store does its jobs in order, so it has done all the earlier ones by this listing.
  const history = await (await fetch(`${window.api}/history`)).json();
  assert.deepEqual(
    history.map((entry: Json) => [entry.excerpt, entry.files]),
    [["one", []]],
  );
  assert.doesNotMatch(storedText(server.home), /stale/);
  assert.deepEqual(stored(server.home, "files"), {});

  await window.reply("two", { to });
  assert.equal(await responseOf(second), "two");
  assert.equal(existsSync(join(server.home, ".cache/askback/attachments")), false);
});
