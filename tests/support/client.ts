// The real binary behind one of the official MCP clients.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Client as ClientV2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as StdioV2 } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as StdioV1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { BINARY, type Env, type Machine, machine, type Scope } from "./machine.ts";

export const CLIENTS = [
  "v1 2024-11-05",
  "v1 2025-11-25",
  "v2 2025-11-25",
  "v2 2026-07-28",
] as const;

// biome-ignore lint/suspicious/noExplicitAny: tests assert on the shape of what comes over the wire
export type Json = any;

export interface Result {
  content: { type: string; text?: string; data?: string; mimeType?: string }[];
  structuredContent: Json;
  isError?: boolean;
}

export interface CallOptions {
  signal?: AbortSignal;
  onprogress?: (progress: { progress: number; message?: string }) => void;
  meta?: Record<string, unknown>;
}

export interface Options {
  env?: Env;
  args?: string[];
  client?: (typeof CLIENTS)[number];
  /** The name in the client's handshake. */
  name?: string;
  /** Reuses a home folder and its environment. */
  on?: Machine;
  /** Gives the client the elicitation capability. */
  form?: (params: Json, signal: AbortSignal) => Promise<Json>;
}

export interface Server extends Machine {
  pid: number;
  tools: Json[];
  instructions?: string;
  stderr(): string;
  call(name: string, args: object, options?: CallOptions): Promise<Result>;
  /** Calls `interactive_feedback`. */
  ask(args: string | object, options?: CallOptions): Promise<Result>;
  close(): Promise<void>;
}

export async function connect(t: Scope, options: Options = {}): Promise<Server> {
  const on = options.on ?? machine(t);
  const [sdk, version] = (options.client ?? "v1 2025-11-25").split(" ");
  const env = { ...on.env, ...options.env };
  const spawn = { command: BINARY, args: options.args, env, cwd: on.home, stderr: "pipe" } as const;
  const { client, transport, send } = (sdk === "v1" ? v1 : v2)(spawn, version, options);
  let stderr = "";
  transport.stderr?.on("data", (chunk: Buffer) => {
    stderr += chunk;
  });
  t.after(() => client.close());
  await client.connect(transport as Json);
  // Listing makes the client check every result against the tool's output schema.
  const { tools } = await client.listTools();

  function call(name: string, args: object, { meta, ...rest }: CallOptions = {}) {
    const params = { name, arguments: args, ...(meta && { _meta: meta }) };
    const result: Promise<Result> = send(params, { timeout: 170_000, ...rest });
    // A test may leave a question open. Awaiting the result still throws.
    result.catch(() => {});
    return result;
  }
  return {
    ...on,
    pid: transport.pid as number,
    tools,
    instructions: client.getInstructions(),
    stderr: () => stderr,
    call,
    ask: (args, how) =>
      call("interactive_feedback", typeof args === "string" ? { message: args } : args, how),
    close: () => client.close(),
  };
}

function v1(spawn: Json, version: string, { form, name = "test-agent" }: Options) {
  const client = new ClientV1(
    { name, version: "1" },
    { capabilities: form ? { elicitation: {} } : {} },
  );
  if (form)
    client.setRequestHandler(ElicitRequestSchema, (r, { signal }) => form(r.params, signal));
  const transport = new StdioV1(spawn);
  // This client has no option for the version that it proposes.
  const write = transport.send.bind(transport);
  transport.send = (message: Json) => {
    if (message.method === "initialize") message.params.protocolVersion = version;
    return write(message);
  };
  const send = (params: Json, how: Json): Json => client.callTool(params, undefined, how);
  return { client, transport, send };
}

function v2(spawn: Json, version: string, { form, name = "test-agent" }: Options) {
  const client = new ClientV2(
    { name, version: "1" },
    {
      capabilities: form ? { elicitation: { form: {} } } : {},
      ...(version === "2026-07-28" && { versionNegotiation: { mode: { pin: version } } }),
    },
  );
  if (form)
    client.setRequestHandler("elicitation/create", (r, c) => form(r.params, c.mcpReq.signal));
  const send = (params: Json, how: Json): Json => client.callTool(params, how);
  return { client, transport: new StdioV2(spawn), send };
}

const NO_APPROVAL = "This is no answer and no approval.";
export const CANCELLED = {
  submitted: false,
  response: "",
  timedOut: false,
  note: `User cancelled. ${NO_APPROVAL}`,
};
export const TIMED_OUT = {
  ...CANCELLED,
  timedOut: true,
  note: `User did not respond (timeout). ${NO_APPROVAL}`,
};

export async function responseOf(result: Promise<Result>): Promise<string> {
  const { structuredContent } = await result;
  assert.equal(structuredContent.submitted, true);
  return structuredContent.response;
}

/** Asserts that a call has no result after a moment in which one could have come. */
export async function assertWaiting(result: Promise<unknown>, ms = 300): Promise<void> {
  assert.equal(await Promise.race([result, sleep(ms, "waiting")]), "waiting");
}
