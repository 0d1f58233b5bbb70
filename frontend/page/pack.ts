/** An answer as JSON first, then the nodes that it mentions, which the protocol turns into node ids. */
export function pack(answer: unknown): [string, ...Node[]] {
  const nodes = new Map<Node, number>();
  const json = JSON.stringify(answer ?? null, (_key, value: unknown) => {
    if (!(value instanceof Node)) return value;
    if (!nodes.has(value)) nodes.set(value, nodes.size);
    return { $node: nodes.get(value) };
  });
  return [json, ...nodes.keys()];
}
