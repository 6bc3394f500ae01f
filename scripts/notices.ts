// Prints the licences of the crates that go into a binary for this target, its wasm included.
// Usage: node scripts/notices.ts TARGET
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

type Crate = {
  name: string;
  version: string;
  license: string;
  source?: string;
  manifest_path: string;
};

const targets = [process.argv[2], "wasm32-unknown-unknown"].map((it) => `--filter-platform=${it}`);
const metadata = execFileSync("cargo", ["metadata", "--locked", "--format-version=1", ...targets], {
  encoding: "utf8",
  maxBuffer: 1 << 28,
});

const cratesByText = new Map<string, string[]>();
for (const crate of JSON.parse(metadata).packages as Crate[]) {
  if (!crate.source) continue;
  const folder = dirname(crate.manifest_path);
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((file) => file.isFile() && /^(licen[cs]e|copying|notice)/i.test(file.name))
    .map((file) => readFileSync(join(folder, file.name), "utf8").trim());
  for (const text of texts.length ? texts : [`Licensed under ${crate.license}.`]) {
    cratesByText.set(text, [...(cratesByText.get(text) ?? []), `${crate.name} ${crate.version}`]);
  }
}

console.log("askback is built with these crates, under these licences.");
for (const [text, crates] of cratesByText) {
  console.log(`\n${"=".repeat(80)}\n${crates.join(", ")}\n\n${text}`);
}

const fontLicence = readFileSync(join(import.meta.dirname, "../frontend/fonts/OFL.txt"), "utf8");
console.log(`\n${"=".repeat(80)}\nThe maths font, a subset of STIX Two Math\n\n${fontLicence}`);
