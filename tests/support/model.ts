// A scripted OpenAI-compatible endpoint on a free loopback port.

import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Json } from "./client.ts";
import type { Env, Scope } from "./machine.ts";

export interface Received {
  url: string;
  headers: IncomingHttpHeaders;
  /** The body as it was sent. */
  raw: string;
  body: Json;
  /** The prompt, without the lines that introduce it. */
  prompt: string;
  at: number;
  /** Whether the connection ended before the answer did. */
  aborted: boolean;
}

/** Answers one request, or leaves it open. */
export type Step = (response: ServerResponse, request: Received) => void;

export interface Model {
  /** The settings that point askback at it. */
  env: Env;
  base: string;
  requests: Received[];
  /** Replaces the steps that are left. */
  script(...steps: Step[]): void;
  stop(): Promise<void>;
}

/** Answers each request with the next step, and with the last one from then on. */
export async function model(t: Scope, ...steps: Step[]): Promise<Model> {
  const requests: Received[] = [];
  const server = createServer(async (incoming, response) => {
    const raw = await text(incoming).catch(() => "");
    if (!raw) return void response.destroy();
    const body = JSON.parse(raw);
    const content: string = body.messages.at(-1).content;
    const request: Received = {
      url: incoming.url ?? "",
      headers: incoming.headers,
      raw,
      body,
      prompt: content.slice(content.indexOf("\n\n") + 2),
      at: performance.now(),
      aborted: false,
    };
    response.on("close", () => {
      request.aborted = !response.writableFinished;
    });
    requests.push(request);
    ((steps.length > 1 ? steps.shift() : steps[0]) ?? echo)(response, request);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  async function stop() {
    server.closeAllConnections();
    await new Promise((closed) => server.close(closed));
  }
  t.after(stop);
  const base = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return {
    env: { LLM_API_BASE: base, LLM_BACKOFF_MS: "1" },
    base,
    requests,
    script(...next) {
      steps = next;
    },
    stop,
  };
}

export function status(code: number, body: string | object = "", headers: Env = {}): Step {
  return (response) =>
    response.writeHead(code, headers).end(typeof body === "string" ? body : JSON.stringify(body));
}

/** A completion whose message has this content, and `choice` laid over the rest. */
export function says(content: Json, choice: object = {}): Step {
  const message = { role: "assistant", content };
  return status(200, { choices: [{ index: 0, message, finish_reason: "stop", ...choice }] });
}

/** A completion that is the cleaner's object. */
export function retouches(retouched: string, rest: object = {}): Step {
  return says(JSON.stringify({ retouched, ...rest }));
}

/** Gives back what `change` makes of the prompt. */
export function edits(change: (prompt: string) => string): Step {
  return (response, request) => retouches(change(request.prompt))(response, request);
}

/** Gives the prompt back unchanged. */
export const echo: Step = edits((prompt) => prompt);

export const hangs: Step = () => {};
