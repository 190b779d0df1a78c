/** A copy of some JSON data with every string in it, but not the names of its fields, passed through `change`. */
export function mapStrings<Data>(data: Data, change: (text: string, field: string) => string): Data {
  return JSON.parse(JSON.stringify(data), (field, value) => (typeof value === 'string' ? change(value, field) : value));
}
