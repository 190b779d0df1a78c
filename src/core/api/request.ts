/** How a client turns a route and its input into a request. It loads no schema, so commands start quickly. */

export interface ApiRequest {
  method: string;
  url: string;
  body?: string;
}

export function requestFor(route: string, input: object): ApiRequest {
  const [method = '', template = ''] = route.split(' ');
  const rest = new Map(Object.entries(input).filter(([, value]) => value !== undefined));
  const path = template.replace(/:(\w+)/g, (_, name: string) => {
    const value = encodeURIComponent(String(rest.get(name)));
    rest.delete(name);
    return value;
  });
  if (method !== 'GET') return { method, url: path, body: JSON.stringify(Object.fromEntries(rest)) };
  const query = new URLSearchParams(
    [...rest].map(([name, value]): [string, string] => [name, String(value)]),
  ).toString();
  return { method, url: query ? `${path}?${query}` : path };
}
