// A running `psm view`, and a headless Chromium on its page. PSM names the binary.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import process from "node:process";
import { chromium } from "playwright-core";

export const PSM = process.env.PSM ?? "psm";
export const SOFTWARE_GRAPHICS = ["--enable-unsafe-swiftshader", "--use-angle=swiftshader"];

export function launch() {
  const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: SOFTWARE_GRAPHICS });
}

/** @param {string} file */
export async function serve(file) {
  const server = spawn(PSM, ["view", file, "--no-open"], { stdio: ["ignore", "pipe", "ignore"] });
  const [line] = await once(server.stdout, "data");
  return { address: String(line).replace(/^.*http/, "http").trim(), stop: () => server.kill() };
}

/**
 * A page that notes on its body how many terminals it holds, and how many it has drawn.
 * @param {import("playwright-core").Browser} browser
 * @param {string} address
 */
export async function open(browser, address, viewport = { width: 900, height: 600 }) {
  const page = await browser.newPage({ viewport });
  page.setDefaultTimeout(240_000);
  await page.addInitScript(() => {
    const note = (/** @type {Record<string, string | undefined>} */ facts) => Object.assign(document.body.dataset, facts);
    const loaded = (/** @type {Event} */ event) => ({ terminals: String(/** @type {CustomEvent} */ (event).detail) });
    addEventListener("loaded", (event) => note(loaded(event)), true);
    addEventListener("drawn", () => note({ drawn: document.body.dataset.terminals }), true);
  });
  await page.goto(address);
  return page;
}

/** @param {import("playwright-core").Page} page @param {number} terminals */
export const drawn = (page, terminals) => page.waitForSelector(`body[data-drawn="${terminals}"]`, { state: "attached" });
