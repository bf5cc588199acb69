// The manual's pictures of the viewer, each with a click on the model. In `examples`: node screenshot.js FOLDER
import process from "node:process";
import { drawn, launch, open, serve } from "./browser.js";

/** @type {{ name: string, words: string[], pan: [number, number], click: [number, number] }[]} */
const SHOTS = [
  { name: "viewer", words: ["house.psm", "-D", "width=8"], pan: [-90, -110], click: [660, 470] },
  { name: "viewer-section", words: ["office.psm", "--cut", "y=4.9", "--voids"], pan: [-40, -150], click: [760, 250] },
];

const browser = await launch();
for (const { name, words, pan, click } of SHOTS) {
  const server = await serve(["view", ...words]);
  const page = await open(browser, server.address, { width: 1280, height: 800 });
  await drawn(page);
  await page.mouse.move(700, 300);
  await page.mouse.down({ button: "right" });
  await page.mouse.move(700 + pan[0], 300 + pan[1]);
  await page.mouse.up({ button: "right" });
  await page.mouse.click(...click);
  await page.waitForSelector("#details:not([hidden])");
  await drawn(page);
  await page.screenshot({ path: `${process.argv[2]}/${name}.png` });
  await page.close();
  await server.stop();
}
await browser.close();
