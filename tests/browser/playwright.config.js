import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));

export default defineConfig({
  testMatch: "*.spec.js",
  timeout: 120_000,
  expect: { timeout: 20_000 },
  workers: 2,
  reporter: "list",
  outputDir: "../../target/browser-tests",
  // The same page, over each of its two transports. The second needs `scripts/site.sh target/site`,
  // and leaves out what the transport has no part in.
  projects: [{ name: "server" }, { name: "site", grepInvert: /@page-only/ }],
  use: {
    viewport: { width: 1280, height: 820 },
    launchOptions: { executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) },
  },
});
