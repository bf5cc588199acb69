// Prints the median seconds from saving a file to the page holding its model: node reload.js BRICKS.psm N ROUNDS
// The file is changed: its `n`, which stands for 10,000 terminals, goes from 1 to N and back.
import { EventEmitter, once } from "node:events";
import fs from "node:fs";
import process from "node:process";
import { setTimeout as pause } from "node:timers/promises";
import { PATIENCE_MILLISECONDS, launch, open, serve } from "./browser.js";

const [file, n, rounds] = process.argv.slice(2);
const source = fs.readFileSync(file, "utf8");
const save = (/** @type {string} */ count) => fs.writeFileSync(file, source.replace(/int n = \d+/, `int n = ${count}`));
save("1");

const [browser, server] = await Promise.all([launch(), serve(["view", file])]);
process.on("exit", server.stop);
// Drawing without a graphics card takes both cores for seconds, and is not what is measured.
const script = 'requestAnimationFrame = () => 0; addEventListener("loaded", (event) => globalThis.holds?.(event.detail), true);';
const page = await open(browser, server.address, { script });
const models = new EventEmitter();
await page.exposeFunction("holds", (/** @type {number} */ terminals) => models.emit(String(terminals)));

/** The seconds from a save until the page has loaded its model. @param {string} count */
async function timeOf(count) {
  const start = performance.now();
  save(count);
  await once(models, String(10_000 * Number(count)), { signal: AbortSignal.timeout(PATIENCE_MILLISECONDS) });
  return (performance.now() - start) / 1000;
}

const times = [];
for (let round = 0; round < Number(rounds); round++) {
  await pause(round === 0 ? 4000 : 500);
  times.push(await timeOf(n));
  await timeOf("1");
}
process.stdout.write(`${times.sort((a, b) => a - b)[times.length >> 1]}\n`);
await Promise.all([server.stop(), browser.close()]);
