// An OpenAI-compatible server on loopback that says what it is told to.

import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** An event as a model writes it. */
export const event = (type, fields) =>
  `\n\`\`\`json\n${JSON.stringify({ type, ...fields }, null, 2)}\n\`\`\`\n`;

export async function scriptedServer() {
  /** `prompts` has the text of each chat request, and `paths` the path of every request. */
  const [replies, prompts, paths] = [[], [], []];
  const server = createServer(async (request, response) => {
    paths.push(request.url);
    if (request.url !== "/v1/chat/completions") return response.writeHead(404).end();
    const { messages } = JSON.parse(await text(request));
    prompts.push(messages.map(({ content }) => content).join("\n"));
    if (!replies.length) return response.writeHead(400).end("no reply is scripted");
    const send = (choice) => response.write(`data: ${JSON.stringify({ choices: [choice] })}\n\n`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const content of (await replies.shift()).match(/.{1,23}/gsu)) send({ delta: { content } });
    send({ delta: {}, finish_reason: "stop" });
    response.end("data: [DONE]\n\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { origin, replies, prompts, paths, close: () => server.close().closeAllConnections() };
}
