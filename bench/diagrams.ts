// From the call until a flowchart is painted, beside mermaid.js in the same Chromium.
//
// The peer is the least that could show one: a page on loopback, served from memory, with the diagram
// and mermaid's own module. It has no MCP server to pass through. The second figure of each size
// is above the time of an empty page, as in the other benchmarks.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { launchChromium } from "../tests/support/browser.ts";
import { start } from "./contenders.ts";
import { clock, load, tab } from "./frames.ts";
import { heading, inTurn, report } from "./measure.ts";

const MERMAID = join(import.meta.dirname, "node_modules/mermaid/dist");

/** A tree of steps and decisions, in which every fifth node also leads back to an earlier one. */
function flowchart(nodes: number): string {
  const lines = ["flowchart TD", "n0[Start]"];
  for (let n = 1; n < nodes; n++) {
    const node = n % 4 ? `n${n}[Run step ${n}]` : `n${n}{Check ${n}?}`;
    lines.push(`n${Math.floor((n - 1) / 1.5)} -->${n % 3 ? "" : "|ok|"} ${node}`);
    if (n % 5 === 0) lines.push(`n${n} -.->|retry| n${n >> 1}`);
  }
  return lines.join("\n");
}

const files = new Map<string, Buffer>();
const site = createServer(({ url = "" }, response) => {
  if (url.endsWith(".mjs")) {
    files.set(url, files.get(url) ?? readFileSync(join(MERMAID, url)));
    response.setHeader("content-type", "text/javascript").end(files.get(url));
    return;
  }
  if (url === "/") {
    response.setHeader("content-type", "text/html").end('<!doctype html><div id="content"><svg>');
    return;
  }
  response.setHeader("content-type", "text/html").end(`<!doctype html><div id="content"></div>
<script type="module">
import mermaid from "/mermaid.esm.min.mjs";
mermaid.initialize({ startOnLoad: false, layout: "dagre" });
const { svg } = await mermaid.render("drawn", ${JSON.stringify(flowchart(Number(url.slice(1))))});
document.querySelector("#content").innerHTML = svg;
</script>`);
});
await once(site.listen(0, "127.0.0.1").unref(), "listening");
const SITE = `http://127.0.0.1:${(site.address() as AddressInfo).port}`;

const browser = await launchChromium();
heading();
for (const nodes of [10, 100]) {
  const { blank, ...figures } = await inTurn(["askback", "peer", "blank"], async (t, rival) => {
    const server = rival === "askback" ? await start(t, rival) : undefined;
    const page = await tab(t, browser, ["drawn"]);
    const called = clock();
    const link = server?.ask(`\`\`\`mermaid\n${flowchart(nodes)}\n\`\`\``).launched;
    const { drawn } = await load(page, await (link ?? `${SITE}/${rival === "peer" ? nodes : ""}`));
    return { "drawn, ms": drawn - called };
  });
  for (const figure of Object.values(figures)) {
    figure["above an empty page, ms"] = figure["drawn, ms"] - blank["drawn, ms"];
  }
  report(`${nodes} nodes`, figures);
}
await browser.close();
