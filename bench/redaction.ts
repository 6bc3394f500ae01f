// The throughput of `askback redact` beside secretlint's, on the same texts.
//
// askback is timed as a whole process that also reads, masks and prints. secretlint is timed warm,
// in this process, on a string that is already in memory, with its recommended rules.

import { execFileSync } from "node:child_process";
import { globSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { lintSource } from "@secretlint/core";
import { creator } from "@secretlint/secretlint-rule-preset-recommend";
import { BINARY, ROOT } from "../tests/support/machine.ts";

const RUNS = 15;
const BYTES = 10_000_000;
const CHINESE = "请把登录页面的错误提示改得更清楚，并为 `UserService` 补上 3 个单元测试。\n";

function gather(pattern: string): string {
  const paths = globSync(join(ROOT, "node_modules", pattern)).sort();
  const files = paths.filter((path) => statSync(path).isFile());
  return files.map((path) => readFileSync(path, "utf8")).join("\n");
}

function sized(text: string): string {
  const copies = Math.ceil(BYTES / Buffer.byteLength(text));
  return Buffer.from(text.repeat(copies)).subarray(0, BYTES).toString();
}

async function fastest(work: () => unknown): Promise<number> {
  let best = Number.POSITIVE_INFINITY;
  for (let run = 0; run < RUNS; run++) {
    const started = performance.now();
    await work();
    best = Math.min(best, performance.now() - started);
  }
  return best;
}

const folder = mkdtempSync(join(tmpdir(), "askback-bench-"));
const filePath = join(folder, "text.txt");
const config = { rules: [{ id: "@secretlint/secretlint-rule-preset-recommend", rule: creator }] };
const redact = () => execFileSync(BINARY, ["redact", filePath], { cwd: folder, stdio: "ignore" });

const rows: Record<string, Record<string, number>> = {};
for (const [name, text] of Object.entries({
  Markdown: gather("**/*.md"),
  TypeScript: gather("{puppeteer-core,zod}/src/**/*.ts"),
  Chinese: CHINESE,
})) {
  const content = sized(text);
  writeFileSync(filePath, content);
  const source = { content, filePath, ext: ".txt", contentType: "text" } as const;
  const ours = await fastest(redact);
  const theirs = await fastest(() => lintSource({ source, options: { config } }));
  rows[name] = {
    "askback MB/s": Math.round(BYTES / ours / 1000),
    "secretlint MB/s": Math.round(BYTES / theirs / 1000),
    ratio: Number((theirs / ours).toFixed(1)),
  };
}
console.table(rows);

writeFileSync(filePath, "Deploy with password=hunter2 and tell ann@example.com.");
console.log(`A short prompt, from spawn to exit: ${(await fastest(redact)).toFixed(1)} ms`);
rmSync(folder, { recursive: true });
