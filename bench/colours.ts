// Until each common language is coloured, on one line and on 15 KB of real code.
//
// The code comes from this project's dependencies, and from the folders in CODE_FOLDERS.

import { globSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { launchChromium } from "../tests/support/browser.ts";
import { ROOT } from "../tests/support/machine.ts";
import { appearing } from "./appearing.ts";
import { heading, report } from "./measure.ts";
import { cut } from "./messages.ts";

const BYTES = 15_000;
const FOLDERS = [
  join(ROOT, "node_modules"),
  join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "registry/src"),
  ...(process.env.CODE_FOLDERS?.split(delimiter) ?? []),
];

/** A fence's tag, its files' extension, and one line. */
const LANGUAGES = [
  ["typescript", "ts", "const limit: number = 10; // rows"],
  ["tsx", "tsx", "const row = <Row key={id} wide />;"],
  ["javascript", "js", 'const rows = await load("all");'],
  ["python", "py", "def total(rows): return sum(rows)"],
  ["rust", "rs", "fn total(rows: &[u32]) -> u32 { 0 }"],
  ["go", "go", "func total(rows []int) int { return 0 }"],
  ["java", "java", "public static final int LIMIT = 10;"],
  ["c", "c", "static int limit = 10;"],
  ["cpp", "cc", "std::vector<int> rows{1, 2};"],
  ["csharp", "cs", "public int Limit { get; } = 10;"],
  ["bash", "sh", 'for f in *.log; do echo "$f"; done'],
  ["sql", "sql", "SELECT id FROM users WHERE age > 18;"],
  ["json", "json", '{"limit": 10}'],
  ["yaml", "yml", 'name: "build"'],
  ["toml", "toml", 'name = "build"'],
  ["html", "html", '<a href="/next">Next</a>'],
  ["css", "css", "a:hover { color: red; }"],
  ["markdown", "md", "# A **bold** title"],
];
const UNKNOWN_TO_THE_PEER = ["c", "cpp", "csharp", "toml"];

const paths = FOLDERS.flatMap((folder) => globSync(join(folder, "**/*.*")).sort());

/** Files that people wrote, which have short lines, until there is enough. */
function realCode(extension: string): string | undefined {
  let code = "";
  for (const path of paths.filter(
    (path) => path.endsWith(`.${extension}`) && !path.endsWith(".d.ts"),
  )) {
    const text = statSync(path).isFile() ? readFileSync(path, "utf8") : "";
    if (!/.{300}/.test(text)) code += `${text}\n`;
    if (code.length >= BYTES) return cut(code, BYTES);
  }
}

const browser = await launchChromium();
heading();
for (const [tag, extension, line] of LANGUAGES) {
  for (const [size, code] of [
    ["one line", line],
    ["15 KB", realCode(extension)],
  ]) {
    if (!code) {
      console.log(`| ${tag}: ${size} | no code was found | | |`);
      continue;
    }
    const who = UNKNOWN_TO_THE_PEER.includes(tag) ? (["askback"] as ["askback"]) : undefined;
    const { askback, peer } = await appearing(
      browser,
      `~~~~~${tag}\n${code}\n~~~~~`,
      ["coloured"],
      who,
    );
    const time = (figures: typeof askback) => ({ [`${size}, ms`]: figures["coloured, ms"] });
    report(tag, { askback: time(askback), peer: peer && time(peer) });
  }
}
await browser.close();
