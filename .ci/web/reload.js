// Prints the least seconds from saving a file to the page holding its model: node reload.js BRICKS.psm N ROUNDS
// The file is changed: its `n`, which stands for 10,000 terminals, goes from 1 to N and back.
import fs from "node:fs";
import process from "node:process";
import { launch, open, serve } from "./browser.js";

const [file, n, rounds] = process.argv.slice(2);
const source = fs.readFileSync(file, "utf8");
const save = (/** @type {string} */ count) => fs.writeFileSync(file, source.replace(/int n = \d+/, `int n = ${count}`));
save("1");
const [browser, server] = await Promise.all([launch(), serve(file)]);
const page = await open(browser, server.address);
const holds = (/** @type {number} */ terminals) => page.waitForSelector(`body[data-terminals="${terminals}"]`, { state: "attached" });
await holds(10_000);
// Drawing without a graphics card takes seconds, and is not what is measured.
await page.evaluate(() => Object.assign(window, { requestAnimationFrame: () => 0 }));
const times = [];
for (let round = 0; round < Number(rounds); round++) {
  await new Promise((resolve) => setTimeout(resolve, round === 0 ? 4000 : 500));
  const start = performance.timeOrigin + performance.now();
  save(n);
  await holds(10_000 * Number(n));
  times.push(Number(await page.getAttribute("body", "data-at")) - start);
  save("1");
  await holds(10_000);
}
process.stdout.write(`${Math.min(...times) / 1000}\n`);
await browser.close();
server.stop();
