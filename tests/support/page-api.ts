// A window without a browser: it speaks to the inbox as the page would.

import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import type { Json } from "./client.ts";

export type Window = Awaited<ReturnType<typeof visit>>;

/** Unless it `stays`, the window is closed once the question that it opened with has ended. */
export async function visit(link: string, stays = false) {
  const page = await fetch(link);
  const html = await page.text();
  const { origin, host } = new URL(link);
  const token = page.url.split("/").at(-1);
  const api = `${origin}/api/${token}`;
  const escaped = html.match(/data-boot='(.*?)'/s)?.[1] ?? "";
  const boot = JSON.parse(
    escaped.replaceAll("&lt;", "<").replaceAll("&#39;", "'").replaceAll("&amp;", "&"),
  );
  const first: string = boot.sheet?.id;
  const name = randomUUID();

  const socket = new WebSocket(`ws://${host}/connection/${token}/${name}`, {
    headers: { origin },
  } as Json);
  const say = (message: Json) => socket.send(JSON.stringify(message));
  const news = new EventEmitter().setMaxListeners(0);
  const state = { rows: [] as Json[], isOpen: true };
  const close = () => {
    say("Leaving");
    socket.close();
  };
  socket.addEventListener("open", () => {
    say({ Stays: stays });
    say({ Showing: first ?? null });
  });
  socket.addEventListener("message", ({ data }) => {
    const { Listing, Close } = JSON.parse(data);
    state.rows = (Listing ?? Close)?.rows ?? state.rows;
    if (Listing) say("Heard");
    const ending = state.rows.find((row) => row.id === first)?.ending;
    const isDelivering = ["Writing", "Held"].includes(ending?.Answered?.delivery);
    if (Close || (ending && !isDelivering && !stays)) close();
    news.emit("news");
  });
  socket.addEventListener("close", () => {
    state.isOpen = false;
    news.emit("news");
  });
  await once(news, "news");

  const post = (path: string, body: Json = null) =>
    fetch(`${api}/${path}`, {
      method: "POST",
      headers: {
        origin,
        ...(!(body instanceof FormData) && { "content-type": "application/json" }),
      },
      body: body instanceof FormData ? body : JSON.stringify(body),
    });
  return {
    origin,
    /** The page's own address. */
    address: page.url,
    /** The prefix of the window's endpoints, and of those of its first question. */
    api,
    question: `${api}/questions/${first}`,
    html,
    boot,
    state,
    say,
    close,
    post,
    /** Waits until `probe` finds something in the listing. Gives nothing if the connection ends first. */
    async until<T>(probe: (rows: Json[]) => T): Promise<T> {
      while (!probe(state.rows) && state.isOpen) await once(news, "news");
      return probe(state.rows);
    },
    reply(text: string, { to = first, ...more }: Json = {}, parts: Record<string, Blob> = {}) {
      const form = new FormData();
      const draft = { text, selected: [], files: [] };
      const submission = {
        id: randomUUID(),
        page: name,
        edits: 0,
        draft,
        secrets: "Check",
        ...more,
      };
      form.append("submission", JSON.stringify(submission));
      for (const [part, blob] of Object.entries(parts)) form.append(part, blob);
      return post(`questions/${to}/reply`, form);
    },
    cancel: (id = first) => say({ Cancel: id }),
  };
}
