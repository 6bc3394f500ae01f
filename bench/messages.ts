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
