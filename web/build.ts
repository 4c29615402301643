// Writes dist, which the binary embeds. The same sources and lockfile give the same bytes.

import { cp, readFile, rm, writeFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const scriptBudget = 60_000;
const bundled = ["preact", "@preact/signals", "@preact/signals-core"];

const { outputFiles } = await build({
  entryPoints: [
    { in: "src/main.tsx", out: "app" },
    { in: "src/styles/index.css", out: "app" },
    { in: "console/main.tsx", out: "console/console" },
    { in: "console/styles/index.css", out: "console/console" },
  ],
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "esm",
  target: ["chrome123", "firefox125", "safari17.5"],
  write: false,
});

await rm("dist", { recursive: true, force: true });
await cp("public", "dist", { recursive: true });
await cp("console/index.html", "dist/console/index.html");
await cp("public/icon.svg", "dist/console/icon.svg");

const licences = bundled.map(async (name) => `${name}\n\n${await readFile(`node_modules/${name}/LICENSE`)}`);
await writeFile("dist/licenses.txt", (await Promise.all(licences)).join("\n"));

for (const { path, contents } of outputFiles) {
  await writeFile(path, contents);
  const size = gzipSync(contents).length;
  console.log(`${path}: ${size} bytes gzipped`);
  if (path.endsWith(".js") && size >= scriptBudget) {
    throw new Error(`the script must stay under ${scriptBudget} bytes gzipped`);
  }
}
