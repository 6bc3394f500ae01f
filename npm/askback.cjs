#!/usr/bin/env node
// Runs the binary from whichever of the optional dependencies npm installed for this machine.
const { spawn } = require("node:child_process");
const { constants } = require("node:os");
const { join } = require("node:path");

const holder = `askback-${process.platform}-${process.arch}`;
const windows = process.platform === "win32";
const args = process.argv.slice(2);

/** @param {string} message @returns {never} */
function fail(message) {
  console.error(`askback: ${message}`);
  process.exit(2);
}

/** @returns {string} */
function findBinary() {
  try {
    return require.resolve(`${holder}/askback${windows ? ".exe" : ""}`);
  } catch {
    const offered = holder in require(join(__dirname, "package.json")).optionalDependencies;
    fail(
      offered
        ? `the package ${holder} is missing. Install askback again, without --omit=optional.`
        : `there is no binary for ${process.platform} on ${process.arch}. Build askback from source.`,
    );
  }
}

const binary = findBinary();
// Becoming the binary frees Node's memory, and leaves the client's signals nothing to pass through.
if (!windows) process.execve?.(binary, [binary, ...args], process.env);

const child = spawn(binary, args, { stdio: "inherit", windowsHide: true });
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"]))
  process.on(signal, () => child.kill(signal));
child.on("error", (error) => fail(error.message));
child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
