// The manual's pictures of the viewer, each with a click on the model, and of a search's page.
// In `examples`: node screenshot.js FOLDER PAGE
import process from "node:process";
import { pathToFileURL } from "node:url";
import { drawn, launch, open, serve } from "./browser.js";

/** @type {{ name: string, words: string[], orbit: number, pan: [number, number], click: [number, number] }[]} */
const SHOTS = [
  { name: "viewer", words: ["house.psm", "--sun", "215,40"], orbit: 0, pan: [-140, -150], click: [560, 440] },
  { name: "viewer-section", words: ["office.psm", "--cut", "y=4.9", "--voids"], orbit: 55, pan: [-50, -70], click: [630, 362] },
];

const browser = await launch();
for (const { name, words, orbit, pan, click } of SHOTS) {
  const server = await serve(["view", ...words]);
  const page = await open(browser, server.address, { width: 1280, height: 800 });
  await drawn(page);
  for (const [button, [across, down]] of /** @type {const} */ ([["left", [0, orbit]], ["right", pan]])) {
    await page.mouse.move(360, 200);
    await page.mouse.down({ button });
    await page.mouse.move(360 + across, 200 + down);
    await page.mouse.up({ button });
  }
  await page.mouse.click(...click);
  await page.waitForSelector("#details:not([hidden])");
  await drawn(page);
  await page.screenshot({ path: `${process.argv[2]}/${name}.png` });
  await page.close();
  await server.stop();
}
const runs = await open(browser, pathToFileURL(process.argv[3]).href, { width: 1280, height: 800 });
await runs.$eval("#picture", (picture) => /** @type {HTMLImageElement} */ (picture).decode());
await runs.screenshot({ path: `${process.argv[2]}/optimize.png` });
await browser.close();
