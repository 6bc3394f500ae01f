// A remote agent joins the inbox through a real sshd on loopback.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { closeBrowser, draftOf, profile, says, send, showing, type } from "./support/browser.ts";
import { assertWaiting, connect, responseOf } from "./support/client.ts";
import { storedText } from "./support/inbox.ts";
import { command, machine, type Scope, until } from "./support/machine.ts";
import { freePort } from "./support/network.ts";

after(closeBrowser);

/** Starts an sshd of the test's own, and gives a function that forwards a socket through it. */
async function sshd(t: Scope, folder: string) {
  const key = join(folder, "key");
  execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
  // As root, sshd wants the folder that its service would have made.
  if (process.getuid?.() === 0) mkdirSync("/run/sshd", { recursive: true });
  const port = await freePort();
  const options = (settings: object) =>
    Object.entries(settings).map(([name, it]) => `-o${name}=${it}`);
  const settings = {
    ListenAddress: `127.0.0.1:${port}`,
    HostKey: key,
    AuthorizedKeysFile: `${key}.pub`,
    PasswordAuthentication: "no",
    StrictModes: "no",
    PidFile: "none",
    // It lets in an account that has no password at all.
    UsePAM: process.getuid?.() === 0 ? "yes" : "no",
  };
  const server = spawn("/usr/sbin/sshd", ["-D", "-e", "-f", "/dev/null", ...options(settings)]);
  t.after(() => void server.kill());
  await once(server.stderr, "data");
  return async (remote: string, local: string) => {
    rmSync(remote, { force: true });
    const client = options({
      StrictHostKeyChecking: "no",
      UserKnownHostsFile: "/dev/null",
      BatchMode: "yes",
    });
    const args = [
      "-F",
      "/dev/null",
      "-i",
      key,
      "-p",
      port,
      ...client,
      "-N",
      "-R",
      `${remote}:${local}`,
    ];
    const ssh = spawn("ssh", [...args, `${userInfo().username}@127.0.0.1`], { stdio: "ignore" });
    t.after(() => void ssh.kill());
    await until(() => existsSync(remote));
    return ssh;
  };
}

test("a remote agent asks in the window, outlasts a dropped tunnel, and gets its files", async (t) => {
  const [desk, far] = [machine(t), machine(t, { FEEDBACK_BROWSER: "none" })];
  const inbox = command(t, desk, ["inbox"]);
  const [socket] = await until(() => inbox.output.stdout.match(/^.+(?=\n)/));
  const page = await (await profile(t)).newPage();
  await page.goto(await desk.nextLink());
  await page.getByText("Nothing is waiting").waitFor();

  const env = { FEEDBACK_INBOX: join(far.home, "inbox.sock") };
  const server = await connect(t, { on: far, env });
  assert.match(
    (await server.ask("Too early")).structuredContent.error,
    /FEEDBACK_INBOX.*askback inbox/,
  );

  const forward = await sshd(t, far.home);
  const tunnel = await forward(env.FEEDBACK_INBOX, socket);
  const result = server.ask("From afar?");
  await showing(page, "From afar?");
  assert.match(await page.locator("header").innerText(), /@\S+/);
  await type(page, "half");
  tunnel.kill();
  await says(page, /connection to this agent is lost/);
  await assertWaiting(result, 1500);
  await forward(env.FEEDBACK_INBOX, socket);
  await page.getByRole("button", { name: "Send" }).waitFor();
  assert.equal(await draftOf(page), "half");

  const buffer = Buffer.alloc(3 << 20, "far ");
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "a.txt", mimeType: "text/plain", buffer });
  await send(page, "whole");
  assert.equal(await responseOf(result), "whole");
  const [{ path }] = (await result).structuredContent.attachments;
  assert.ok(path.startsWith(far.home) && readFileSync(path).equals(buffer));
  await says(page, /Reply sent\. The next question will appear here/);
  assert.doesNotMatch(server.stderr(), /http:/);
  assert.equal(storedText(far.home), "");

  inbox.child.kill("SIGINT");
  assert.equal((await inbox.done).code, 0);
});
