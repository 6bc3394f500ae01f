// How many tokens a model has to generate for a prompt that is mostly code, against the whole prompt.
//
// The scripted model returns the draft that it was sent, as a copy editor would. Tokens are those of
// the default model's vocabulary.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { connect } from "../tests/support/client.ts";
import { ROOT } from "../tests/support/machine.ts";
import { echo, model } from "../tests/support/model.ts";
import { inTurn, scoped, timed } from "./measure.ts";

function fenced(language: string, path: string, lines: number): string {
  const code = readFileSync(join(ROOT, path), "utf8").split("\n").slice(0, lines).join("\n");
  return `\`\`\`${language}\n${code}\n\`\`\``;
}

function log(lines: number): string {
  const line = (n: number) =>
    `${new Date(n * 1370).toISOString()} WARN worker ${n % 7} waited ${n % 900} ms for the pool`;
  return Array.from({ length: lines }, (_, n) => line(n)).join("\n");
}

const ASK = "this hangs sometimes when two run at once, can u find out why. dont change the api";
const PROMPTS = {
  "60 lines of TypeScript": `${ASK}\n${fenced("ts", "tests/support/model.ts", 60)}`,
  "300 lines of Rust": `${ASK}\n${fenced("rust", "host/src/asker/line.rs", 300)}`,
  "A log of 500 lines, with no fence": `${ASK}\n\n${log(500)}\n\nit started on monday`,
  "Code and a log": `${ASK}\n${fenced("rust", "host/src/daemon.rs", 100)}\nit prints\n${log(40)}`,
};

const replyTokens = (retouched: string) =>
  countTokens(JSON.stringify({ retouched, notes: [], openQuestions: [], risks: [] }));

console.log("| Prompt | Tokens, sent whole | Tokens, folded | Ratio | askback's own time, ms |");
console.log("|---|--:|--:|--:|--:|");
await scoped(async (t) => {
  const llm = await model(t, echo);
  const server = await connect(t, { env: llm.env });
  for (const [name, prompt] of Object.entries(PROMPTS)) {
    const clean = () => server.call("cleaner", { prompt });
    const { retouched, rewritten } = (await clean()).structuredContent;
    assert.ok(rewritten);
    const whole = replyTokens(retouched);
    const folded = replyTokens(llm.requests[llm.requests.length - 1].prompt);
    const { askback } = await inTurn(["askback"], async () => ({ ms: await timed(clean) }));
    const ratio = (whole / folded).toFixed(0);
    console.log(`| ${name} | ${whole} | ${folded} | ${ratio}x | ${askback.ms.toFixed(1)} |`);
  }
});
