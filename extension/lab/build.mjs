// Builds the prebuilt JupyterLab extension into dist/. JupyterLab's own builder would bring hundreds of
// megabytes of packages to every install; esbuild and container.mjs give the same interface.
import { createHash } from "node:crypto";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { container } from "./container.mjs";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const { devDependencies, ...about } = JSON.parse(await readFile(path("package.json"), "utf8"));

const { outputFiles, metafile } = await build({
  entryPoints: [path("src/index.ts")],
  external: ["@jupyterlab/*", "@lumino/*"],
  loader: { ".css": "text", ".svg": "text" },
  bundle: true,
  minify: true,
  format: "cjs",
  target: "es2022",
  metafile: true,
  write: false,
  logLevel: "warning",
});

const shared = [...new Set(Object.values(metafile.outputs)[0].imports.map((each) => each.path))];
const plugins = `(module, require) => {\n${outputFiles[0].text}}`;
const script = `(${container})(${JSON.stringify(about.name)}, ${JSON.stringify(shared)}, ${plugins});\n`;
const load = `static/remoteEntry.${createHash("sha256").update(script).digest("hex").slice(0, 16)}.js`;

// `jupyter labextension list` judges compatibility by these. The oldest version is the one typed against.
const dependencies = Object.fromEntries(
  Object.entries(devDependencies).map(([name, range]) => [name, range.replace("~", "^")]),
);
const jupyterlab = { extension: true, _build: { load, extension: "./extension" } };

await rm(path("dist"), { recursive: true, force: true });
await mkdir(path("dist/static"), { recursive: true });
await writeFile(path(`dist/${load}`), script);
await writeFile(path("dist/package.json"), JSON.stringify({ ...about, dependencies, jupyterlab }, null, 2));
await writeFile(
  path("dist/install.json"),
  JSON.stringify({ packageManager: "python", packageName: "jarlab" }),
);
