// Packs the npm packages: `askback`, which is only a launcher, and the one that holds this machine's
// binary. Usage: node npm/pack.ts VERSION FILES OUTPUT, where FILES is the unpacked release archive.
import { execSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const PLATFORMS = ["linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64", "win32-x64"];

const [version, files, output] = process.argv.slice(2) as [string, string, string];

function pack(manifest: object, fill: (folder: string) => void) {
  const folder = mkdtempSync(join(tmpdir(), "askback-npm-"));
  fill(folder);
  // npm checks a package's provenance against this address.
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repository } = process.env;
  const source = repository && { type: "git", url: `git+${server}/${repository}.git` };
  const whole = { ...manifest, version, license: "MIT", repository: source };
  writeFileSync(join(folder, "package.json"), `${JSON.stringify(whole, null, 2)}\n`);
  const env = { ...process.env, npm_config_pack_destination: output };
  execSync("npm pack --silent", { cwd: folder, env, stdio: ["ignore", "ignore", "inherit"] });
  rmSync(folder, { recursive: true });
}

pack(
  {
    name: `askback-${process.platform}-${process.arch}`,
    description: `The askback binary for ${process.platform} on ${process.arch}`,
    os: [process.platform],
    cpu: [process.arch],
    libc: process.platform === "linux" ? ["glibc"] : undefined,
    preferUnplugged: true,
  },
  (folder) => cpSync(files, folder, { recursive: true }),
);

pack(
  {
    name: "askback",
    description:
      "An MCP server that shows an agent's questions safely, cleans prompts and masks secrets",
    bin: { askback: "askback.cjs" },
    engines: { node: ">=18" },
    optionalDependencies: Object.fromEntries(PLATFORMS.map((it) => [`askback-${it}`, version])),
  },
  (folder) => {
    cpSync(join(import.meta.dirname, "askback.cjs"), join(folder, "askback.cjs"));
    for (const name of ["LICENSE", "README.md"]) cpSync(join(files, name), join(folder, name));
  },
);
