import mizzle from "mizzle/vite";
import { defineConfig } from "vite";

export default defineConfig({ base: "./", plugins: [mizzle()] });
