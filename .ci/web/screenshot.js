// The manual's picture of the viewer, with a click on the model: node screenshot.js FILE.psm FILE.png
import process from "node:process";
import { launch, open, serve } from "./browser.js";

const [file, path] = process.argv.slice(2);
const [browser, server] = await Promise.all([launch(), serve(file)]);
const page = await open(browser, server.address, { width: 1280, height: 800 });
await page.waitForSelector("body[data-terminals]");
await page.mouse.move(700, 300);
await page.mouse.down({ button: "right" });
await page.mouse.move(590, 210);
await page.mouse.up({ button: "right" });
await page.mouse.click(660, 470);
await page.waitForSelector("#details:not([hidden])");
await page.screenshot({ path });
await browser.close();
server.stop();
