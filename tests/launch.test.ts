// Finding and starting the browser, with small scripts as the programs that a machine might have.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type TestContext, test } from "node:test";
import { connect } from "./support/client.ts";
import { commandLine } from "./support/desktop.ts";
import { BINARY, type Env, type Machine, machine, until } from "./support/machine.ts";

const RECORD = 'echo "$*" >>"$RECORDED_LINKS"';
const LINK = String.raw`http://127\.0\.0\.1:\d+/\S+`;

/** A machine whose PATH holds only these shell scripts, and where nothing names a browser. */
function having(t: TestContext, programs: Record<string, string>, env: Env = {}): Machine {
  const on = machine(t);
  delete on.env.FEEDBACK_BROWSER;
  Object.assign(on.env, { PATH: join(on.home, "bin") }, env);
  for (const [name, script] of Object.entries(programs)) {
    const path = join(on.home, "bin", name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `#!/bin/sh\nPATH=/usr/bin:/bin\n${script}\n`, { mode: 0o755 });
  }
  return on;
}

async function launched(t: TestContext, on: Machine) {
  const server = await connect(t, { on });
  server.ask("Go?");
  return server.nextLink();
}

async function failure(t: TestContext, on: Machine): Promise<string> {
  const server = await connect(t, { on });
  const result = await server.ask("Go?");
  assert.equal(result.isError, true);
  assert.match(result.content[0].text as string, /^Dialog error: /);
  assert.deepEqual((await server.call("health-ping", {})).structuredContent, { ok: true });
  return result.structuredContent.error;
}

test("a stripped display is recovered from the user's session", async (t) => {
  const on = having(t, {
    systemctl: `[ "$* $XDG_RUNTIME_DIR" = "--user show-environment /run/user/$(id -u)" ] &&
      printf 'DISPLAY=:77\\nXAUTHORITY=/run/auth\\nOTHER=secret\\n'`,
    "google-chrome": 'echo "$DISPLAY $XAUTHORITY [$OTHER] $*" >>"$RECORDED_LINKS"',
  });
  assert.match(
    await launched(t, on),
    new RegExp(`^:77 /run/auth \\[\\] .*=900,700 --app=${LINK}$`),
  );
});

test("with no display the error comes at once, even if systemd hangs", async (t) => {
  for (const systemctl of ["exit 1", "exec sleep 60"]) {
    const on = having(t, { systemctl, chromium: RECORD, "xdg-open": RECORD });
    const error = await failure(t, on);
    assert.match(
      error,
      /no display.*FEEDBACK_BROWSER=none.*FEEDBACK_PORT=(\d+).*ssh -L \1:127\.0\.0\.1:\1/,
    );
    assert.deepEqual(on.links(), []);
  }
});

test("over SSH, the far machine's own screen is not used", async (t) => {
  const on = having(
    t,
    { systemctl: "echo DISPLAY=:0", chromium: RECORD },
    { SSH_CONNECTION: "a 1 b 22" },
  );
  assert.match(await failure(t, on), /ssh -L/);
});

test("$BROWSER forwards the page with no display, unless it is a text browser", async (t) => {
  const programs = { w3m: 'echo text >>"$RECORDED_LINKS"', forward: RECORD };
  assert.match(
    await launched(t, having(t, programs, { BROWSER: "w3m:forward" })),
    new RegExp(`^${LINK}$`),
  );
  assert.match(await failure(t, having(t, programs, { BROWSER: "w3m" })), /no display/);
});

test("WSL opens the Windows browser", async (t) => {
  const on = having(t, { "rundll32.exe": RECORD }, { WSL_DISTRO_NAME: "Ubuntu" });
  assert.match(await launched(t, on), new RegExp(`^url.dll,FileProtocolHandler ${LINK}$`));
});

test("FEEDBACK_BROWSER is a path with spaces, or a command with arguments", async (t) => {
  for (const [command, before] of [
    ["%/my apps/open it", ""],
    ['"%/my apps/open it" -p "a b"', "-p a b "],
  ]) {
    const on = having(t, { "my apps/open it": RECORD });
    on.env.FEEDBACK_BROWSER = command.replace("%", on.env.PATH);
    assert.match(await launched(t, on), new RegExp(`^${before}${LINK}$`));
  }
});

test("a failed launch gives its cause, but never the link", async (t) => {
  const broken = `${RECORD}; echo "profile is locked: $1" >&2; exit 7`;
  const on = having(t, { broken }, { FEEDBACK_BROWSER: "broken" });
  const error = await failure(t, on);
  assert.match(error, /exit status: 7: profile is locked/);
  assert.ok(!error.includes(on.links()[0].split("/").at(-1) as string));
  assert.match(
    await failure(t, having(t, {}, { FEEDBACK_BROWSER: "gone" })),
    /FEEDBACK_BROWSER was not found/,
  );
});

test("a browser shares nothing with the server, and outlives its process group", async (t) => {
  const browser = 'echo noise; echo noise >&2; echo $$ >>"$RECORDED_LINKS"; exec sleep 60';
  const on = having(t, { browser }, { FEEDBACK_BROWSER: "browser", LLM_API_KEY: "model-key" });
  const server = spawn(BINARY, ["ask"], { env: on.env, cwd: on.home, detached: true });
  t.after(() => void server.kill("SIGKILL"));
  let printed = "";
  for (const stream of [server.stdout, server.stderr])
    stream.on("data", (text) => (printed += text));
  server.stdin.end("Go?");
  const pid = Number(await on.nextLink());
  t.after(() => void process.kill(pid));
  await until(() => commandLine(pid).startsWith("sleep"));

  assert.doesNotMatch(readFileSync(`/proc/${pid}/environ`, "utf8"), /model-key/);
  assert.deepEqual(
    [0, 1].map((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`)),
    ["/dev/null", "/dev/null"],
  );
  const [, , , session] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  assert.equal(Number(session), pid, "it leads a session, so it has no terminal");

  process.kill(-(server.pid as number), "SIGKILL");
  // This also shows that the browser holds none of the server's pipes.
  await once(server, "close");
  assert.ok(commandLine(pid));
  assert.doesNotMatch(printed, /noise/);
});

test("a browser that quits after its question leaves no zombie", async (t) => {
  const browser = 'echo $$ >>"$RECORDED_LINKS"; exec sleep 60';
  const server = await connect(t, { on: having(t, { browser }, { FEEDBACK_BROWSER: "browser" }) });
  const call = new AbortController();
  server.ask("Go?", { signal: call.signal });
  const pid = Number(await server.nextLink());
  call.abort();
  await server.call("health-ping", {});
  assert.ok(commandLine(pid));
  process.kill(pid);
  await until(() => !existsSync(`/proc/${pid}`));
});
