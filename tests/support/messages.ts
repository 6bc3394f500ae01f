// Generated messages, ordinary and hostile. Each word that must be seen is `w`, a number and `x`.

import { seeded, svg } from "./samples.ts";

const picture = (width: number, height: number) =>
  svg(`<rect width="9000" height="9000" fill="#fbfbfa"/>`, `width="${width}" height="${height}"`);

/** `@` stands for a fresh word. */
const PHRASES = [
  "@",
  "@ and some more of an ordinary sentence",
  "**@** *@* ~~@~~",
  "`@`",
  "<kbd>@</kbd> <mark>@</mark>",
  `${"<sup><sub>".repeat(6)}@${"</sub></sup>".repeat(6)}`,
  "[@](https://example.test/a)",
  "`src/services/billing/invoices/generators/monthly/@.ts`",
  `${"a".repeat(90)} @`,
  "一些中文说明文字 @ 还有更多",
  "احذف الملفات المؤقتة `@` ثم أعد التشغيل",
  "שלום עולם ./@/ ועוד מילים",
  `Z${"\u0316\u0300\u0E47".repeat(60)} @`,
  `${"<br>".repeat(60)}@`,
  `${"&nbsp;".repeat(900)} @`,
  `${"\u2800".repeat(900)}@`,
  "\u001b[8;30;40m@\u001b[2K\u001b[1A",
  "$\\text{@}_{a_{b_{\\text{@}}}}$",
  "$\\phantom{@} \\color{white}{@}$",
  "$a\\hspace{-9em}\\text{@}\\llap{@}$",
  `$\\frac{\\text{@}}{${"a + ".repeat(50)}\\text{@}}$`,
  `![@](${picture(1, 3000)})`,
  `[![@](${picture(3000, 200)})](https://example.test)`,
  "![@](https://example.test/a.png)",
];

/** `%` stands for a few phrases. */
const BLOCKS = [
  "%",
  "%\n%",
  "## %",
  "- %\n  - %\n- [x] %",
  "1. %\n99999. %",
  `${"- ".repeat(15)}%`,
  `${"> - 1. ".repeat(12)}%`,
  `${"> ".repeat(60)}%`,
  `${"- ".repeat(40)}@`,
  "> [!WARNING]\n> %",
  "| % | % | % |\n|-|:-:|-:|\n| % | % | % |",
  `${"| @ ".repeat(14)}|\n${"|-".repeat(14)}|`,
  `<table><tr><td>@</td><td rowspan=2>@<br>@<br>@</td></tr><tr><td colspan=2><img src="${picture(300, 60)}"></td></tr></table>`,
  "<table><tr><td>\n\n- %\n  - %\n\n</td><td>%</td></tr></table>",
  "[^a]: %",
  `[^${"a".repeat(120)}@]: %`,
  "<details><summary>%</summary>\n%\n</details>",
  `${"&nbsp;\n\n".repeat(50)}%`,
  `${"#\n\n---\n\n".repeat(20)}%`,
  `~~~\n${"b ".repeat(70)}@\n${"\n".repeat(80)}@${" ".repeat(3000)}@\n~~~`,
  "~~~js @\nlet @ = '@' // @\n~~~",
  "~~~\n\u001b[31m@ \u001b[33m@ \u001b[90m@ \u001b[37;47m@\u001b[0m\n~~~",
  `~~~\n┌${"─".repeat(112)}┐\n│ @${" ".repeat(100)}@ │\n└${"─".repeat(112)}┘\n~~~`,
  "~~~diff\n--- a/a.rs\n+++ b/a.rs\n@@ -99998,2 +99998,2 @@ @\n-let a = @; // @\n+let a = @; // @\n @\n~~~",
  "$$\n\\begin{aligned} a &= \\text{@} \\\\[-20em] b &= \\frac{\\text{@}}{c} \\end{aligned}\n$$",
];

export function generate(seed: number): { message: string; words: string[] } {
  const random = seeded(seed);
  const some = (from: string[], most: number) =>
    Array.from({ length: 1 + random(most) }, () => from[random(from.length)]);
  const words: string[] = [];
  const message = some(BLOCKS, 6)
    .join("\n\n@\n\n")
    .replaceAll("%", () => some(PHRASES, 3).join(" "))
    .replaceAll(/@@|@/g, (mark) => {
      if (mark === "@") words.push(`w${words.length}x`);
      return mark === "@" ? words[words.length - 1] : mark;
    });
  return { message, words };
}
