// A model on loopback whose every turn is taken by the test.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Json } from "../support/client.ts";
import { type Scope, until } from "../support/machine.ts";
import { type Call, DIALECTS, type Dialect } from "./dialects.ts";

/** One request from the agent, which waits until the test answers it. */
export interface Turn {
  body: Json;
  tools: Json[];
  /** Every string that the agent added since the last turn, but for pictures. */
  said: string;
  /** The pictures among what it added, in base64. */
  pictures: string[];
  /** Calls the tool whose name ends like this, and waits for the next turn. */
  call(name: string, input: Call["input"]): Promise<Turn>;
  /** Ends the turn with these words. */
  finish(words?: string): void;
}

/** `explain` says what the agent printed, for when it never calls. */
export async function scriptedModel(t: Scope, explain: () => string) {
  const waiting: Turn[] = [];
  const bodies: string[] = [];
  let calls = 0;
  const next = () =>
    until(() => waiting.shift(), 170_000).catch(() => assert.fail(`no request: ${explain()}`));

  function turn(dialect: Dialect, body: Json, response: ServerResponse): Turn {
    const tools = dialect.tools(body);
    const { words, pictures } = contents(dialect.news(body));
    return {
      body,
      tools,
      said: words.join("\n"),
      pictures,
      call(name, input) {
        const tool = tools.find((tool) => tool.name.endsWith(name));
        assert.ok(tool, `${name} is not among ${tools.map((tool) => tool.name)}`);
        stream(response, dialect.events({ id: `call_${++calls}`, tool, input }, ""));
        return next();
      },
      finish: (words = "Done.") => stream(response, dialect.events(undefined, words)),
    };
  }

  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? "", "http://model").pathname;
    const dialect = DIALECTS.find((dialect) => path.endsWith(dialect.path));
    const body = await text(request).catch(() => "");
    bodies.push(body);
    if (!dialect || !body) return void response.writeHead(404).end("{}");
    const asked = turn(dialect, JSON.parse(body), response);
    // An agent also asks for titles and summaries. All but Codex offer no tools then.
    if (asked.tools.length && !asked.said.includes("single-line task title")) waiting.push(asked);
    else asked.finish();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, next, bodies };
}

function stream(response: ServerResponse, events: Json[]): void {
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of events) {
    response.write(
      `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`,
    );
  }
  response.end();
}

/** A picture counts only where its API takes it as one. Base64 inside text is just text. */
function contents(value: Json, found = { words: [] as string[], pictures: [] as string[] }) {
  const picture =
    value?.inlineData?.data ?? value?.source?.data ?? value?.image_url?.url ?? value?.image_url;
  if (picture) found.pictures.push(picture.replace(/^data:.*?,/, ""));
  else if (typeof value === "string") found.words.push(value);
  else for (const inner of Object.values(value ?? {})) contents(inner, found);
  return found;
}
