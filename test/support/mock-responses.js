// The OpenAI Responses API on loopback, answering from a script.
//
// A turn is one of these, or a function from the request's text to one:
//   { text: 'hi' }                                    a final answer
//   { script: 'text(await tools.exec_command(…))' }   JavaScript for Codex's `exec` tool
//   { tool, namespace, input }                        any other call
// A turn with `forSubagent` answers only a subagent, and the others only the main thread. Side requests, such as the one
// for a title, do not eat the script: they get "ok", as does every request once it is used up.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

function itemOf({ text, script, tool, namespace, input = {} }) {
  const id = randomUUID();
  if (script) return { type: 'custom_tool_call', call_id: id, name: 'exec', input: script };
  if (tool) return { type: 'function_call', call_id: id, name: tool, namespace, arguments: JSON.stringify(input) };
  return { type: 'message', id, role: 'assistant', content: [{ type: 'output_text', text }] };
}

function sendStream(response, turn) {
  const emit = (type, data) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  const id = randomUUID();
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  emit('response.created', { response: { id } });
  emit('response.output_item.done', { output_index: 0, item: itemOf(turn) });
  emit('response.completed', { response: { id, usage: { input_tokens: 10, output_tokens: 5, total_tokens: 15 } } });
  response.end();
}

/** Listens until the test ends. `requests` fills with `{ text, isSubagent }`, side requests apart; `push` adds turns. */
export async function mockResponses() {
  const script = [];
  const requests = [];

  async function answer(incoming, response) {
    const text = Buffer.concat(await incoming.toArray()).toString();
    if (incoming.url !== '/v1/responses' || !text) return response.writeHead(404).end();
    const { request_kind: kind, thread_source: source } = JSON.parse(incoming.headers['x-codex-turn-metadata'] ?? '{}');
    if (kind !== 'turn' || source === 'thread_title') return sendStream(response, { text: 'ok' });

    const isSubagent = source === 'subagent';
    requests.push({ text, isSubagent });
    const index = script.findIndex(({ forSubagent = false }) => forSubagent === isSubagent);
    const [turn] = index < 0 ? [{ text: 'ok' }] : script.splice(index, 1);
    return sendStream(response, typeof turn === 'function' ? turn(text) : turn);
  }

  // A client that is killed hangs up in the middle of its request.
  const server = createServer((request, response) => void answer(request, response).catch(() => response.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests, push: (...more) => script.push(...more) };
}
