/** What each MCP client needs in order to reach this jarlab. */

export interface Stdio {
  command: string;
  args: string[];
  env: Record<string, string>;
}

export interface Http {
  url: string;
  headers: Record<string, string>;
}

export interface Client {
  /** Where the text goes. */
  place: string;
  stdio(server: Stdio): string;
  http(server: Http): string;
}

const json = (value: unknown) => JSON.stringify(value, null, 2);
const word = (text: string) => (/^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);
const shell = (words: string[]) => words.map(word).join(" ");
const table = (pairs: Record<string, string>) =>
  `{ ${Object.entries(pairs)
    .map(([name, value]) => `${name} = ${json(value)}`)
    .join(", ")} }`;
const toml = (...lines: string[]) => ["[mcp_servers.jarlab]", ...lines].join("\n");

export const CLIENTS: Record<string, Client> = {
  "Claude Code": {
    place: "Run in a terminal.",
    stdio: ({ command, args, env }) => {
      const variables = Object.entries(env).flatMap(([name, value]) => ["--env", `${name}=${value}`]);
      return shell(["claude", "mcp", "add", "jarlab", ...variables, "--", command, ...args]);
    },
    http: ({ url, headers }) => {
      const sent = Object.entries(headers).flatMap(([name, value]) => ["--header", `${name}: ${value}`]);
      return shell(["claude", "mcp", "add", "--transport", "http", "jarlab", url, ...sent]);
    },
  },
  Cursor: {
    place: "Put in .cursor/mcp.json.",
    stdio: (jarlab) => json({ mcpServers: { jarlab } }),
    http: (jarlab) => json({ mcpServers: { jarlab } }),
  },
  "VS Code": {
    place: "Put in .vscode/mcp.json.",
    stdio: (server) => json({ servers: { jarlab: { type: "stdio", ...server } } }),
    http: (server) => json({ servers: { jarlab: { type: "http", ...server } } }),
  },
  Codex: {
    place: "Put in ~/.codex/config.toml.",
    stdio: ({ command, args, env }) =>
      toml(`command = ${json(command)}`, `args = ${JSON.stringify(args)}`, `env = ${table(env)}`),
    http: ({ url, headers }) => toml(`url = ${json(url)}`, `http_headers = ${table(headers)}`),
  },
  OpenCode: {
    place: "Put in opencode.json.",
    stdio: ({ command, args, env }) =>
      json({ mcp: { jarlab: { type: "local", command: [command, ...args], environment: env } } }),
    http: (server) => json({ mcp: { jarlab: { type: "remote", ...server } } }),
  },
};
