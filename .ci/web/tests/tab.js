// What the tests do with a page, always by mouse and keyboard, and what they see on it.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { IS_FIREFOX, PATIENCE_MILLISECONDS, PSM, drawn, launch, open, serve } from "../browser.js";

export const browser = await launch();
export const folder = fs.mkdtempSync(path.join(os.tmpdir(), "psm view "));
export const file = path.join(folder, "model.psm");
after(async () => {
  await browser.close();
  fs.rmSync(folder, { recursive: true });
});

export const example = (name) => fs.readFileSync(fileURLToPath(new URL(`../../../examples/${name}.psm`, import.meta.url)), "utf8");

/** In one step, as an editor does it, so that psm never reads half of it. */
export function save(source) {
  fs.writeFileSync(`${file}.new`, source);
  fs.renameSync(`${file}.new`, file);
}

/** Runs the saved source, and gives the path of an output. */
export function output(name, ...options) {
  execFileSync(PSM, ["run", file, "-o", path.join(folder, name), ...options], { stdio: "pipe" });
  return path.join(folder, name);
}

/** Waits until a check no longer throws. */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE_MILLISECONDS; ; await pause(25)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** They go into the folder. */
export async function allowDownloads() {
  if (IS_FIREFOX) await browser.connection.send("browser.setDownloadBehavior", { downloadBehavior: { type: "allowed", destinationFolder: folder } });
  else await browser.defaultBrowserContext().setDownloadBehavior({ policy: "allow", downloadPath: folder });
}

export async function live(context, source, ...options) {
  save(source);
  const server = await serve(["view", file, ...options]);
  context.after(server.stop);
  return Object.assign(await Tab.open(context, server.address), { server });
}

export function saved(context, source, ...options) {
  save(source);
  return Tab.open(context, pathToFileURL(output("model.html", ...options)).href);
}

export class Tab {
  static async open(context, address) {
    const page = await open(browser, address, { width: 900, height: 600 });
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    context.after(() => page.close().then(() => assert.deepEqual(errors, [])));
    await drawn(page);
    return Object.assign(new Tab(), { page });
  }

  /** The value of a field, or else its text. Nothing, if it does not show. */
  read(selector) {
    return this.page.evaluate((selector) => {
      const element = document.querySelector(selector);
      if (!element?.checkVisibility()) return "";
      if (element.type === "checkbox") return String(element.checked);
      return element.matches("input, select") ? element.value : element.innerText.replace(/\s+/g, " ").trim();
    }, selector);
  }

  /** Each selector comes to read as its text or pattern. */
  shows(expected) {
    return eventually(async () => {
      for (const [selector, wanted] of Object.entries(expected)) {
        const found = await this.read(selector);
        assert.ok(wanted instanceof RegExp ? wanted.test(found) : found === wanted, `${selector} reads "${found}", not ${wanted}`);
      }
    });
  }

  async click(selector) {
    await this.page.waitForSelector(selector, { visible: true });
    await this.page.click(selector);
  }

  /** In place of what the box holds. */
  async type(selector, text) {
    await this.click(selector);
    await this.chord("Control", "a");
    await this.press("Backspace");
    await this.page.keyboard.type(text);
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async chord(held, key) {
    await this.page.keyboard.down(held);
    await this.press(key);
    await this.page.keyboard.up(held);
  }

  /** The first row of the tree, or of the quantities, that starts with this text. */
  async row(text, among = "#tree .node") {
    const find = (text, among) => [...document.querySelectorAll(among)].find((row) => `${row.innerText.replace(/[\s▸▾]+/g, " ").trim()} `.startsWith(`${text} `));
    return (await this.page.waitForFunction(find, { polling: 25 }, text, among)).asElement();
  }

  /** Points at a row of the tree, and clicks a part of it. */
  async inTree(text, part) {
    const row = await this.row(text);
    await row.hover();
    await (await row.$(part)).click();
  }

  box(selector) {
    return this.page.$eval(selector, (element) => element.getBoundingClientRect().toJSON());
  }

  /** By the text that it shows. */
  async choose(selector, text) {
    const value = await eventually(() => this.page.$eval(selector, (select, text) => [...select.options].find((one) => one.text === text).value, text));
    await this.page.select(selector, value);
  }

  /** Gives the path of the file. */
  async download(format) {
    const target = path.join(folder, `model.${format}`);
    fs.rmSync(target, { force: true });
    await allowDownloads();
    if (!(await this.read("#downloads"))) await this.click("#download-panel summary");
    await (await this.row(`.${format}`, "#downloads button")).click();
    await eventually(() => assert.ok(fs.statSync(target).size > 0));
    return target;
  }

  /** The canvas as it is next drawn, or else a `.png` file. */
  async image(png) {
    await drawn(this.page);
    const read = async (base64) => {
      const bytes = base64 && Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
      const source = bytes ? await createImageBitmap(new Blob([bytes])) : document.getElementById("canvas");
      const [width, height] = bytes ? [source.width, source.height] : [source.clientWidth, source.clientHeight];
      const pen = new OffscreenCanvas(width, height).getContext("2d");
      pen.drawImage(source, 0, 0, width, height);
      return { width, height, pixels: pen.getImageData(0, 0, width, height).data.reduce((text, byte) => text + String.fromCharCode(byte), "") };
    };
    const encoded = await this.page.evaluate(`(${read})(${JSON.stringify(png && fs.readFileSync(png, "base64"))}).then((image) => ({ ...image, pixels: btoa(image.pixels) }))`);
    return new Image(encoded);
  }

  /** Goes into plan, and gives a way to click on a point of the world. The model reaches from `west` to `east` and from `north` to `south`. */
  async plan([west, east], [north, south]) {
    if ((await this.read("#plan")) === "false") await this.click("#plan");
    const [image, canvas] = [await this.image(), await this.box("#canvas")];
    const { left, top, right, bottom } = image.bounds();
    const pixel = (x, z) => [left + ((x - west) / (east - west)) * (right - left), top + ((z - north) / (south - north)) * (bottom - top)].map(Math.round);
    const onPage = (x, z) => [canvas.x + pixel(x, z)[0], canvas.y + pixel(x, z)[1]];
    return { pixel, onPage, click: (x, z) => this.page.mouse.click(...onPage(x, z)) };
  }
}

export const RED = ([red, green]) => red > green + 70 && green < 40;
export const BLUE = ([, green, blue]) => blue > green + 70 && green < 40;
export const YELLOW = ([red, green, blue]) => green > blue + 70 && red > green;
/** The same for a perspective `.png`, whose haze and sheen make colours paler. */
export const [REDDISH, GREENISH, BLUISH] = [0, 1, 2].map((own) => (colour) => colour.every((part, at) => at === own || colour[own] > 1.4 * part + 10));

/** What passes has the same box in both, to so many pixels of the first. `width` is that of the second without its legend. */
export function assertSameBox(one, other, passes, { slack = 2, width = other.width } = {}) {
  const [own, expected] = [one.bounds(passes), other.bounds(passes)];
  const gaps = ["left", "top", "right", "bottom"].map((side) => Math.abs(own[side] - (expected[side] * one.width) / width));
  assert.ok(own.count > 50 && gaps.every((gap) => gap <= slack), JSON.stringify([own, expected]));
}

class Image {
  constructor({ width, height, pixels }) {
    Object.assign(this, { width, height, pixels: Buffer.from(pixels, "base64") });
  }

  at(x, y) {
    const first = 4 * (Math.round(y) * this.width + Math.round(x));
    return [this.pixels[first], this.pixels[first + 1], this.pixels[first + 2]];
  }

  /** How many pixels pass, and the box about them. By default they are all but the background. */
  bounds(passes = (colour) => colour.some((part, at) => Math.abs(part - this.pixels[at]) > 12)) {
    const found = { count: 0, left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
    for (let y = 0; y < this.height; y++) {
      for (let x = 0; x < this.width; x++) {
        if (!passes(this.at(x, y))) continue;
        Object.assign(found, { count: found.count + 1, left: Math.min(found.left, x), top: Math.min(found.top, y), right: Math.max(found.right, x + 1), bottom: y + 1 });
      }
    }
    return found;
  }

  get size() {
    return `${this.width}x${this.height}`;
  }

  count(passes) {
    return this.bounds(passes).count;
  }
}
