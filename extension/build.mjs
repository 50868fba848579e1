// Bundles each viewer by itself, because anywidget sends a viewer's bundle with every instance.
import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build, transform } from "esbuild";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

/** A style sheet is imported as minified text, which each viewer puts in its own shadow root. */
const styleSheets = {
  name: "style sheets",
  setup(bundler) {
    bundler.onLoad({ filter: /\.css$/ }, async (file) => {
      const { code } = await transform(await readFile(file.path), { loader: "css", minify: true });
      return { contents: code, loader: "text" };
    });
  },
};

/** dagre's licence asks to go with every copy. esbuild keeps a comment that starts with "!". */
const licence = {
  name: "licence",
  setup(bundler) {
    bundler.onLoad({ filter: /dagre\.esm\.js$/ }, async (file) => {
      const text = await readFile(path("node_modules/@dagrejs/dagre/LICENSE"), "utf8");
      return { contents: `/*! dagre and graphlib\n${text}*/\n${await readFile(file.path, "utf8")}` };
    });
  },
};

await build({
  entryPoints: readdirSync(path("src/widgets")).map((name) => path(`src/widgets/${name}`)),
  outdir: path("../jarlab/viewers/static"),
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  plugins: [styleSheets, licence],
  logLevel: "warning",
});
