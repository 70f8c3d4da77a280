import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  // The effects, their images and the API's description are read from the rest of the repository.
  server: { fs: { allow: ["../.."] } },
  build: {
    outDir: "../site",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 2000,
    license: { fileName: "THIRD-PARTY.md" },
  },
});
