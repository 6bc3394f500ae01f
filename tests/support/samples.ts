// Test data that is built at run time, so that no scanner flags the repository.

import { createHash } from "node:crypto";

export function githubToken(seed = "a"): string {
  const characters = createHash("sha512").update(seed).digest("base64").replace(/\W/g, "");
  return ["ghp", characters.slice(0, 36)].join("_");
}

export function svg(content: string, size = ""): string {
  const source = `<svg xmlns="http://www.w3.org/2000/svg" ${size}>${content}</svg>`;
  return `data:image/svg+xml;base64,${btoa(source)}`;
}

/** A repeatable stream of numbers from 0 up to, but not including, `below`. */
export function seeded(seed: number): (below: number) => number {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}
