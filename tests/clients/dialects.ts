// The four model APIs that the agents speak, as far as a scripted tool call needs them.

import type { Json } from "../support/client.ts";

export interface Call {
  id: string;
  /** The tool as the agent offered it. */
  tool: Json;
  /** Arguments, or a script for a tool that takes code. */
  input: object | string;
}

export interface Dialect {
  /** How the path of a request for a completion ends. */
  path: string;
  tools(body: Json): Json[];
  /** What the agent added after the model's last turn. */
  news(body: Json): Json[];
  /** The server-sent events that make this call, or end the turn with `words` if there is none. */
  events(call: Call | undefined, words: string): Json[];
}

const after = (items: Json[], isModels: (item: Json) => boolean) =>
  items.slice(items.findLastIndex(isModels) + 1);

const anthropic: Dialect = {
  path: "/messages",
  tools: (body) => body.tools ?? [],
  news: (body) => after(body.messages, (message) => message.role === "assistant"),
  events(call, words) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const id = `msg_${call?.id ?? "last"}`;
    const message = { id, type: "message", role: "assistant", model: "m", content: [], usage };
    const [content_block, delta] = call
      ? [
          { type: "tool_use", id: call.id, name: call.tool.name, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text: words },
        ];
    return [
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
};

function responsesItem(call: Call | undefined, words: string): Json {
  if (!call) {
    return {
      type: "message",
      role: "assistant",
      content: [{ type: "output_text", text: words }],
    };
  }
  const { id: call_id, tool, input } = call;
  if (tool.type === "tool_search") {
    return { type: "tool_search_call", call_id, execution: "client", arguments: input };
  }
  const named = { call_id, name: tool.name, namespace: tool.namespace };
  return typeof input === "string"
    ? { type: "custom_tool_call", ...named, input }
    : { type: "function_call", ...named, arguments: JSON.stringify(input) };
}

const responses: Dialect = {
  path: "/responses",
  tools: (body) =>
    [body, ...body.input]
      .flatMap((holder) => holder.tools ?? [])
      .flatMap((tool) =>
        tool.type === "namespace"
          ? tool.tools.map((inner: Json) => ({ ...inner, namespace: tool.name }))
          : { name: tool.type, ...tool },
      ),
  news: (body) => after(body.input, (item) => item.type?.endsWith("_call")),
  events(call, words) {
    const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
    const response = { id: `resp_${call?.id ?? "last"}`, usage };
    return [
      { type: "response.created", response },
      { type: "response.output_item.done", item: responsesItem(call, words) },
      { type: "response.completed", response },
    ];
  },
};

const gemini: Dialect = {
  path: ":streamGenerateContent",
  tools: (body) => (body.tools ?? []).flatMap((group: Json) => group.functionDeclarations ?? []),
  news: (body) => after(body.contents, (content) => content.role === "model"),
  events(call, words) {
    const part = call
      ? { functionCall: { name: call.tool.name, args: call.input } }
      : { text: words };
    return [{ candidates: [{ finishReason: "STOP", content: { role: "model", parts: [part] } }] }];
  },
};

const chat: Dialect = {
  path: "/chat/completions",
  tools: (body) => (body.tools ?? []).map((tool: Json) => tool.function),
  news: (body) => after(body.messages, (message) => message.role === "assistant"),
  events(call, words) {
    const called = call && { name: call.tool.name, arguments: JSON.stringify(call.input) };
    const delta = call
      ? { tool_calls: [{ index: 0, id: call.id, type: "function", function: called }] }
      : { content: words };
    const finish_reason = call ? "tool_calls" : "stop";
    return [{ choices: [{ index: 0, delta: { role: "assistant", ...delta }, finish_reason }] }];
  },
};

export const DIALECTS = [anthropic, responses, gemini, chat];
