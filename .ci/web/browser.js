// A running `psm view`, and a headless browser on its page. PSM names the binary, and PSM_BROWSER may be `firefox`.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import process from "node:process";
import puppeteer from "puppeteer-core";

export const PSM = process.env.PSM ?? "psm";
export const IS_FIREFOX = process.env.PSM_BROWSER === "firefox";
/** Only a hang takes this long, even where the processor does the drawing. */
export const PATIENCE_MILLISECONDS = 120_000;

/** Firefox has WebGL only where there is a display, such as that of xvfb-run. */
export function launch() {
  const executablePath = execFileSync("which", [IS_FIREFOX ? "firefox-esr" : "chromium"], { encoding: "utf8" }).trim();
  // Recording every response would slow a large one.
  const common = { executablePath, networkEnabled: false };
  if (IS_FIREFOX) return puppeteer.launch({ ...common, browser: "firefox", extraPrefsFirefox: { "webgl.force-enabled": true } });
  const args = ["--enable-unsafe-swiftshader", "--use-angle=swiftshader", "--disable-component-update"];
  return puppeteer.launch({ ...common, pipe: true, args: process.getuid?.() === 0 ? [...args, "--no-sandbox"] : args });
}

/** @param {string[]} words Those after `psm`. @param {string} input */
export async function serve(words, input = "") {
  const child = spawn(PSM, [...words, "--no-open"], { stdio: ["pipe", "pipe", "ignore"] });
  const ended = once(child, "exit");
  child.stdin.write(input);
  /** @type {string} */
  const address = await new Promise((resolve, reject) => {
    child.stdout.on("data", (text) => /http\S+/.exec(text)?.forEach(resolve));
    ended.then(() => reject(new Error(`psm ${words.join(" ")} has ended`)));
  });
  const stop = async () => {
    child.kill();
    await ended;
  };
  return { address, stop, type: (/** @type {string} */ line) => child.stdin.write(`${line}\n`) };
}

/**
 * A page that notes on its body how many terminals it holds.
 * @param {import("puppeteer-core").Browser} browser
 * @param {string} address
 * @param {{ width?: number, height?: number, script?: string }} options The script runs before the page's own.
 */
export async function open(browser, address, { width = 1000, height = 700, script = "" } = {}) {
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  await page.setViewport({ width, height });
  await page.evaluateOnNewDocument(() => {
    addEventListener("loaded", (event) => (document.body.dataset.terminals = String(/** @type {CustomEvent} */ (event).detail)), true);
  });
  if (script) await page.evaluateOnNewDocument(script);
  await page.goto(address);
  return page;
}

/** Waits until all that was asked for is drawn. @param {import("puppeteer-core").Page} page */
export async function drawn(page) {
  await page.waitForSelector("body[data-terminals]");
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
}
