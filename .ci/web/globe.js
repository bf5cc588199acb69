// A folder of 3D Tiles in CesiumJS, with no imagery and no terrain, served from loopback.
/* global Cesium */
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { PATIENCE_MILLISECONDS } from "./browser.js";

const CESIUM = fileURLToPath(new URL("node_modules/cesium/Build/Cesium", import.meta.url));
const PAGE = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">
<link rel="stylesheet" href="cesium/Widgets/widgets.css"><script src="cesium/Cesium.js"></script>
<body style="margin: 0"><div id="map" style="height: 100vh"></div>`;
/** @type {Record<string, string>} */
const TYPES = { ".css": "text/css", ".js": "text/javascript", ".wasm": "application/wasm" };
/** The browser itself refuses any other address, and reports that as an error. */
const POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:";

/** @param {string} folder */
async function serve(folder) {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? "", "http://localhost").pathname;
    const file = path.startsWith("/cesium/") ? join(CESIUM, path.slice("/cesium".length)) : join(folder, path);
    const body = path === "/" ? PAGE : await readFile(file).catch(() => undefined);
    const type = path === "/" ? "text/html" : (TYPES[extname(path)] ?? "application/octet-stream");
    response.writeHead(body ? 200 : 404, { "Content-Type": type, "Content-Security-Policy": POLICY }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

/** In the page. A frame is drawn only when it is asked for, since each is slow without a graphics card. */
function start() {
  const plain = { baseLayer: false, skyBox: false, skyAtmosphere: false, globe: false };
  const options = { ...plain, useDefaultRenderLoop: false, msaaSamples: 1, scene3DOnly: true };
  const widget = new Cesium.CesiumWidget("map", { ...options, contextOptions: { webgl: { preserveDrawingBuffer: true } } });
  const { scene } = widget;
  scene.rethrowRenderErrors = true;
  scene.backgroundColor = Cesium.Color.fromCssColorString("#dfe6ec");
  Object.assign(window, { scene, widget });
}

/**
 * What goes wrong in the page is gathered in `problems`.
 * @param {import("puppeteer-core").Browser} browser
 * @param {string} folder It holds the folders of tiles.
 */
export async function openGlobe(browser, folder, { width = 400, height = 300 } = {}) {
  const [server, page] = [await serve(folder), await browser.newPage()];
  /** @type {string[]} */
  const problems = [];
  page.on("pageerror", (error) => problems.push(String(error)));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  await page.setViewport({ width, height });
  await page.goto(`http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`);
  await page.evaluate(start);
  return {
    page,
    problems,
    load: (/** @type {string} */ name) => page.evaluate(load, name),
    look: (/** @type {View} */ view) => page.evaluate(look, view),
    close: () => page.close().then(() => server.close()),
  };
}

/** In the page. It takes the place of the last one. @param {string} name */
async function load(name) {
  const tileset = await Cesium.Cesium3DTileset.fromUrl(`${name}/tileset.json`);
  tileset.tileFailed.addEventListener((/** @type {any} */ { url, message }) => console.error(`${url}: ${message}`));
  window.scene.primitives.removeAll();
  window.tileset = window.scene.primitives.add(tileset);
}

/**
 * @typedef {object} View Angles are in degrees. By default it looks straight down at the middle of the tiles.
 * @property {number[]} [at] A longitude, a latitude and maybe a height.
 * @property {number} range In metres.
 * @property {number} [heading]
 * @property {number} [pitch]
 */

/** In the page. Draws until all tiles are there, and says which show. @param {View} view */
async function look({ at, range, heading = 0, pitch = -90 }) {
  const { scene, tileset, widget } = window;
  const target = at ? Cesium.Cartesian3.fromDegrees(...at) : tileset.boundingSphere.center;
  scene.camera.lookAt(target, new Cesium.HeadingPitchRange(...[heading, pitch].map(Cesium.Math.toRadians), range));
  scene.camera.lookAtTransform(Cesium.Matrix4.IDENTITY);
  // The sun follows the clock, so it is set to an afternoon at that place.
  const hoursAhead = Cesium.Math.toDegrees(Cesium.Cartographic.fromCartesian(target).longitude) / 15;
  Cesium.JulianDate.addHours(Cesium.JulianDate.fromIso8601("2025-04-21T14:30Z"), -hoursAhead, widget.clock.currentTime);
  /** @type {any[]} */
  const tiles = [];
  const stop = tileset.tileVisible.addEventListener((/** @type {any} */ tile) => tiles.push(tile));
  for (let calm = 0; calm < 3; calm = tileset.tilesLoaded ? calm + 1 : 0) {
    await new Promise((resolve) => setTimeout(resolve, 20));
    tiles.length = 0;
    widget.render();
  }
  stop();
  const { numberOfCommands: drawCalls, numberOfTrianglesSelected: triangles } = tileset.statistics;
  /** @type {(tile: any) => boolean} */
  const isExternal = (tile) => Boolean(tile && (tile.hasTilesetContent || isExternal(tile.parent)));
  const describe = (/** @type {any} */ tile) => ({ isLeaf: tile.children.length === 0, isExternal: isExternal(tile) });
  return { drawCalls, triangles, tiles: tiles.map(describe) };
}
