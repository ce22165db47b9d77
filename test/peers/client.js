// Lists and calls deckhand's tools with an official TypeScript client, and prints what it saw as JSON.
// Usage: node client.js v1|v2 stdio|http|sse BINARY|URL PAGE
import process from 'node:process';

const [generation, way, target, page] = process.argv.slice(2);

const load = async (...names) => Object.assign({}, ...(await Promise.all(names.map((name) => import(name)))));
const sdk = await (generation === 'v1'
  ? load(...['index', 'stdio', 'streamableHttp', 'sse'].map((name) => `@modelcontextprotocol/sdk/client/${name}.js`))
  : load('@modelcontextprotocol/client', '@modelcontextprotocol/client/stdio'));

const requestInit = { headers: { Authorization: `Bearer ${process.env.DECKHAND_TOKEN}` } };
const transports = {
  stdio: () => new sdk.StdioClientTransport({ command: target, args: ['mcp'], env: process.env }),
  http: () => new sdk.StreamableHTTPClientTransport(new URL('/mcp', target), { requestInit }),
  sse: () => new sdk.SSEClientTransport(new URL('/sse', target), { requestInit }),
};
const client = new sdk.Client({ name: 'peer', version: '1' }, generation === 'v2' ? { versionNegotiation: { mode: 'auto' } } : {});
await client.connect(transports[way]());

const textOf = (result) => result.content.map((block) => block.text).join('\n');
const { tools } = await client.listTools();
const opened = textOf(await client.callTool({ name: 'browser_navigate', arguments: { url: page } }));
const session = /^session: (\S+)/m.exec(opened)?.[1];
const clicked = await client.callTool({ name: 'browser_click', arguments: { selector: 'Ring', session } });
const refused = await client.callTool({ name: 'browser_navigate', arguments: { session } });
await client.close();

console.log(JSON.stringify({
  tools: tools.map((tool) => tool.name),
  stateless: session !== undefined,
  clicked: textOf(clicked),
  refused: refused.isError ? textOf(refused) : '',
}));
