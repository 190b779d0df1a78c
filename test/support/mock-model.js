// The Anthropic Messages API on loopback, answering from a script.
//
// A turn is one of these, or a function from the request's body to one:
//   { text: 'hi' }                                  a final answer
//   { tool: 'Bash', input: { command: 'ls' } }      one tool call, perhaps with `text`
//   { content: [...blocks], stop_reason: '...' }    any message
//   { status: 429, error: { type, message } }       an API error
// Any turn may add `headers`, `usage`, `delayMs`, `repeat` (it is never used up) and `match` (it answers only a request
// that holds this text). Without `match` it answers only a request that offers tools, so that the client's side
// requests, such as the one for a title, do not eat the script. Every other request gets `fallback`.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';

const uniqueId = (prefix) => `${prefix}_${randomUUID().replaceAll('-', '')}`;

function messageFor(turn, model) {
  const blocks = turn.content ?? [
    ...(turn.text === undefined ? [] : [{ type: 'text', text: turn.text }]),
    ...(turn.tool ? [{ type: 'tool_use', name: turn.tool, input: turn.input ?? {} }] : []),
  ];
  const isCall = ({ type }) => type === 'tool_use';
  return {
    id: uniqueId('msg'),
    type: 'message',
    role: 'assistant',
    model,
    content: blocks.map((block) => (isCall(block) ? { id: uniqueId('toolu'), ...block } : block)),
    stop_reason: turn.stop_reason ?? (blocks.some(isCall) ? 'tool_use' : 'end_turn'),
    stop_sequence: null,
    usage: { input_tokens: 10, output_tokens: 5, ...turn.usage },
  };
}

function sendJson(response, status, value, headers) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value));
}

function sendStream(response, message, headers) {
  const emit = (type, data) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream', ...headers });
  emit('message_start', { message: { ...message, content: [], stop_reason: null } });
  for (const [index, block] of message.content.entries()) {
    const [empty, delta] =
      block.type === 'tool_use'
        ? [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }]
        : [{ text: '' }, { type: 'text_delta', text: block.text }];
    emit('content_block_start', { index, content_block: { ...block, ...empty } });
    emit('content_block_delta', { index, delta });
    emit('content_block_stop', { index });
  }
  emit('message_delta', { delta: { stop_reason: message.stop_reason, stop_sequence: null }, usage: message.usage });
  emit('message_stop', {});
  response.end();
}

/** Listens until the test ends. `requests` fills with `{ method, url, headers, body, text }`; `push` adds turns. */
export async function mockModel({ turns = [], fallback = { text: 'ok' } } = {}) {
  const script = [...turns];
  const requests = [];

  function nextTurn({ body, text }) {
    const index = script.findIndex(({ match }) => (match === undefined ? body.tools?.length : text.includes(match)));
    const turn = script[index] ?? fallback;
    if (index >= 0 && !turn.repeat) script.splice(index, 1);
    return typeof turn === 'function' ? turn(body) : turn;
  }

  async function answer(incoming, response) {
    const { method, url, headers } = incoming;
    const text = Buffer.concat(await incoming.toArray()).toString();
    const request = { method, url, headers, text, body: text.startsWith('{') ? JSON.parse(text) : null };
    requests.push(request);

    const [path] = url.split('?');
    if (path === '/v1/messages/count_tokens') return sendJson(response, 200, { input_tokens: text.length >> 2 });
    const isMocked = path === '/v1/messages' && request.body;
    const turn = isMocked
      ? await nextTurn(request)
      : { status: 404, error: { type: 'not_found_error', message: path } };
    if (turn.delayMs) await sleep(turn.delayMs);
    if (turn.error) return sendJson(response, turn.status ?? 500, { type: 'error', error: turn.error }, turn.headers);
    const message = messageFor(turn, request.body.model);
    if (request.body.stream) return sendStream(response, message, turn.headers);
    return sendJson(response, 200, message, turn.headers);
  }

  // A client that is killed hangs up in the middle of its request.
  const server = createServer((request, response) => void answer(request, response).catch(() => response.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests, push: (...more) => script.push(...more) };
}
