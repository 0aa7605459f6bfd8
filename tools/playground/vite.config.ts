import { defineConfig } from "vite";

export default defineConfig({
  root: `${import.meta.dirname}/page`,
  // Relative addresses let dist/ be published under any path.
  base: "./",
  build: { outDir: "../dist", emptyOutDir: true, chunkSizeWarningLimit: 1000 },
  preview: { host: "127.0.0.1" },
});
