// Real text for the benchmarks, taken from the packages that the tests install.

import { globSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../tests/support/machine.ts";

export function files(pattern: string): string[] {
  const paths = globSync(join(ROOT, "node_modules", pattern)).sort();
  return paths.filter((path) => statSync(path).isFile()).map((path) => readFileSync(path, "utf8"));
}

export function cut(text: string, characters: number): string {
  const enough = text.repeat(Math.ceil(characters / text.length));
  return enough.slice(0, enough.lastIndexOf("\n", characters));
}

export const ONE_LINE = "Shall I delete the old branch?";

/** Four blocks of TypeScript. */
export function code(characters: number): string {
  const sources = files("puppeteer-core/src/cdp/*.ts").filter(
    (source) => source.length > characters / 4,
  );
  const block = (source: string) => `\`\`\`\`typescript\n${cut(source, characters / 4)}\n\`\`\`\``;
  return `Please review:\n\n${sources.slice(0, 4).map(block).join("\n\nAnd:\n\n")}`;
}

/** READMEs and changelogs as they are, with their lists, tables, links and code. */
export function documents(characters: number): string {
  return cut(files("**/*.md").join("\n\n"), characters);
}

/** The running text of those documents. */
export function prose(characters: number): string {
  const paragraphs = files("**/*.md").flatMap((text) => text.split("\n\n"));
  const running = paragraphs.filter(
    (text) => /^[A-Z][^|<]{80,}$/.test(text) && !text.includes("```"),
  );
  return cut(running.join("\n\n"), characters);
}

/** A diff of TypeScript files, in which every tenth line has changed. */
export function diff(lines: number): string {
  const patches = files("puppeteer-core/src/**/*.ts").map((source, index) => {
    const old = source.split("\n");
    const change = (line: string, at: number) =>
      at % 10 === 5 ? `-${line}\n+${line.replace(/\w+/, "changed")}` : ` ${line}`;
    const name = `src/file${index}.ts`;
    const header = `diff --git a/${name} b/${name}\n--- a/${name}\n+++ b/${name}`;
    return `${header}\n@@ -1,${old.length} +1,${old.length} @@\n${old.map(change).join("\n")}`;
  });
  return `${patches.join("\n").split("\n").slice(0, lines).join("\n")}\n`;
}

export function formulas(count: number): string {
  const step = (n: number) =>
    `Step ${n} takes $x_{${n}} = \\frac{a^${n % 9}}{b + ${n}}$, so\n$$\\sum_{i=1}^{${n}} \\sqrt{x_i} \\le C$$`;
  return Array.from({ length: count / 2 }, (_, n) => step(n)).join("\n\n");
}
