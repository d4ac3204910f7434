import { once } from "node:events";
import http from "node:http";
import { buffer } from "node:stream/consumers";
import zlib from "node:zlib";
import { onTestFinished } from "vitest";
import { anthropic } from "./protocols/anthropic";
import { chat } from "./protocols/chat";
import { google } from "./protocols/google";
import { openai } from "./protocols/openai";

const PROTOCOLS = [openai, google, anthropic, chat];

/**
 * A scripted model on loopback, for as long as the present test runs.
 *
 * A script is a list of moves, one a request, whose last repeats. A move, or the whole script, may instead be a
 * function of the request (see `Request` below) that returns a move or a promise of one.
 *
 *   { text }                        says that
 *   { text, phase }                 marks it as "commentary" or "final_answer", for Codex
 *   { json }                        answers in the client's own way of taking structured output
 *   { read: path }                  calls the client's tool for reading a file,
 *   { write: path, content }        for writing one,
 *   { shell: command }              or for running a command
 *   { tool: name, input }           calls any tool by name; any call may also carry `text`
 *   { status, error?, headers? }    fails; `error` is merged into the vendor's error object
 *   { hang: true }                  never answers
 *   {}                              answers with nothing
 */
export async function startModel(script) {
  const moves = [script].flat();
  const requests = [];
  const faults = [];

  async function serve(incoming, response) {
    const { pathname } = new URL(incoming.url, "http://loopback");
    const protocol = incoming.method === "POST" && PROTOCOLS.find(({ route }) => route.test(pathname));
    if (!protocol) return send(response, { status: 404, json: {} });
    const body = await readBody(incoming);
    if (!body) return response.destroy();
    const chore = protocol.chore?.(pathname);
    if (chore) return send(response, chore);

    const request = new Request(protocol, pathname, incoming.headers, body, requests.length);
    requests.push(request);
    const planned = moves[Math.min(request.index, moves.length - 1)];
    const move = typeof planned === "function" ? await planned(request) : planned;
    if (move.hang) return;
    if (!move.status) return send(response, protocol.answer(move, request));
    send(response, { status: move.status, headers: move.headers, json: protocol.failure(move.status, move.error) });
  }

  const server = http.createServer((incoming, response) =>
    serve(incoming, response).catch((fault) => {
      faults.push(fault);
      send(response, { status: 400, json: { error: { message: String(fault) } } });
    }),
  );
  // Codex offers a WebSocket first, and turns to plain HTTP at once only on this status.
  server.on("upgrade", (_, socket) => socket.on("error", () => {}).end("HTTP/1.1 426 Upgrade Required\r\n\r\n"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
    if (faults.length > 0) throw faults[0];
  });
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

/** What a client sent, in the same terms whichever protocol it spoke. */
class Request {
  constructor(protocol, pathname, headers, body, index) {
    Object.assign(this, { vendor: protocol.vendor, headers, body, index });
    this.model = body.model ?? /models\/([^:]+)/.exec(pathname)?.[1];
    /** The names of the tools on offer. */
    this.tools = protocol.tools(body);
    /** What each tool call so far gave back, oldest first. */
    this.results = protocol.results(body).map(wordsIn);
    /** Every string in the request: all that the model could know. */
    this.text = wordsIn(body);
  }
}

function wordsIn(value) {
  if (typeof value === "string") return value;
  return value && typeof value === "object" ? Object.values(value).map(wordsIn).join("\n") : "";
}

/** `undefined` where the client went away in the middle. */
async function readBody(incoming) {
  const bytes = await buffer(incoming).catch(() => undefined);
  return bytes && JSON.parse(incoming.headers["content-encoding"] === "gzip" ? zlib.gunzipSync(bytes) : bytes);
}

function send(response, { status = 200, headers, json, events }) {
  response.writeHead(status, { "content-type": events ? "text/event-stream" : "application/json", ...headers });
  const frame = (event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
  response.end(events ? events.map(frame).join("") : JSON.stringify(json));
}
