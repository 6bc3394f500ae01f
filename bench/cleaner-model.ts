// Runs the rough prompts through `askback clean`, with the model that LLM_API_BASE and LLM_MODEL
// name. Prints each result as a line of JSON, for a reader to judge, and then the counts.
// AT_ONCE says how many run together.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { command, machine } from "../tests/support/machine.ts";
import { scoped } from "./measure.ts";

const prompts: { mode: string; prompt: string }[] = JSON.parse(
  readFileSync(join(import.meta.dirname, "rough-prompts.json"), "utf8"),
);
const settings = Object.entries(process.env).filter(([name]) => /^(LLM|RETOUCH)_/.test(name));
const env = { ...Object.fromEntries(settings), LOG_LEVEL: "debug" };
const counts = { passed: 0, passedOnRetry: 0, rejected: 0, failed: 0 };

async function run({ mode, prompt }: (typeof prompts)[number]) {
  const started = performance.now();
  const { code, stdout, stderr } = await scoped(
    (t) => command(t, machine(t, env), ["clean", "--mode", mode], prompt).done,
  );
  const seconds = Math.round((performance.now() - started) / 1000);
  const result = code === 0 ? JSON.parse(stdout) : { error: stderr.trim().split("\n").at(-1) };
  const requests = stderr.split("asking the model").length - 1;
  if (result.error) counts.failed++;
  else if (!result.rewritten) counts.rejected++;
  else if (requests > 1) counts.passedOnRetry++;
  else counts.passed++;
  console.log(JSON.stringify({ prompt, seconds, requests, ...result }));
}

const waiting = prompts.values();
await Promise.all(
  Array.from({ length: Number(process.env.AT_ONCE ?? 1) }, async () => {
    for (const next of waiting) await run(next);
  }),
);
console.log(JSON.stringify(counts));
