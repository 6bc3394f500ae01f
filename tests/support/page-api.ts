// Answers a question over HTTP as the page would, for tests that need no browser.

import { randomUUID } from "node:crypto";
import type { Json } from "./client.ts";

export interface Window {
  origin: string;
  /** The page's own address. */
  address: string;
  /** The prefix of the question's endpoints. */
  api: string;
  html: string;
  post(path: string, body?: object): Promise<Response>;
  reply(text: string, more?: object, parts?: Blob[]): Promise<Response>;
  cancel(): Promise<Response>;
}

export async function visit(link: string): Promise<Window> {
  const page = await fetch(link);
  const { origin } = new URL(link);
  const api = page.url.replace("/q/", "/api/");
  const sender = { window: randomUUID(), keep_open: false };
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
    address: page.url,
    api,
    html: await page.text(),
    post,
    reply(text, more = {}, parts = []) {
      const form = new FormData();
      const draft = { text, selected: [] };
      const submission = { id: randomUUID(), sender, draft, files: [], secrets: "Check", ...more };
      form.append("submission", JSON.stringify(submission));
      for (const part of parts) form.append("file", part);
      return post("reply", form);
    },
    cancel: () => post("cancel", sender),
  };
}
