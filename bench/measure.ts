// Repeats a measurement, takes medians and prints them.

import type { Scope } from "../tests/support/machine.ts";

export const RUNS = Number(process.env.RUNS ?? 9);

export type Figures = Record<string, number>;

export async function scoped<T>(work: (t: Scope) => Promise<T>): Promise<T> {
  const cleanUps: (() => unknown)[] = [];
  try {
    return await work({ after: (cleanUp) => void cleanUps.unshift(cleanUp as () => unknown) });
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** Runs the rivals in turn, so that a busy moment falls on all of them. Gives each one's medians. */
export async function inTurn<Rival extends string>(
  rivals: Rival[],
  measure: (t: Scope, rival: Rival) => Promise<Figures>,
): Promise<Record<Rival, Figures>> {
  const samples = rivals.map((): Figures[] => []);
  for (let run = 0; run < RUNS; run++) {
    for (const [index, rival] of rivals.entries()) {
      samples[index].push(await scoped((t) => measure(t, rival)));
    }
  }
  const medians = (runs: Figures[]) =>
    Object.fromEntries(
      Object.keys(runs[0]).map((name) => [name, median(runs.map((run) => run[name]))]),
    );
  return Object.fromEntries(rivals.map((rival, i) => [rival, medians(samples[i])])) as Record<
    Rival,
    Figures
  >;
}

export async function timed(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** Prints a row of a Markdown table for each figure. */
export function report(
  subject: string,
  { askback, peer }: { askback: Figures; peer?: Figures },
): void {
  const show = (value?: number) => value?.toFixed(value < 20 ? 1 : 0) ?? "";
  for (const [name, ours] of Object.entries(askback)) {
    const theirs = peer?.[name];
    const ratio = theirs === undefined ? "" : `${(theirs / Math.max(ours, 0.1)).toFixed(1)}x`;
    console.log(`| ${subject}: ${name} | ${show(ours)} | ${show(theirs)} | ${ratio} |`);
  }
}

export function heading(): void {
  console.log("| Figure | askback | The peer | Ratio |\n|---|--:|--:|--:|");
}
