// The manual's picture of 3D Tiles in CesiumJS, with one building picked: node globe-picture.js TILES PICTURE
/* global Cesium */
import { basename, dirname } from "node:path";
import process from "node:process";
import { launch } from "./browser.js";
import { openGlobe } from "./globe.js";

const [tiles, picture] = process.argv.slice(2);
const VIEW = { at: [-1.13386, 52.64051, 0], range: 190, heading: -14, pitch: -38 };
const CLICK = { x: 680, y: 510 };

/** In the page. Only the last frame has shadows and twice the pixels, which are slow. */
function drawWell() {
  const { scene, widget } = window;
  scene.light.intensity = 3;
  Object.assign(scene.shadowMap, { enabled: true, size: 4096, darkness: 0.6, maximumDistance: 330 });
  widget.resolutionScale = 2;
  widget.resize();
  widget.render();
  scene.canvas.style.imageRendering = "auto";
  // It names a service that the picture does not use.
  document.querySelector(".cesium-widget-credits")?.remove();
}

/** In the page. Tints the building at a pixel, and shows its id. @param {{ x: number, y: number }} pixel */
function pick({ x, y }) {
  const feature = window.scene.pick(new Cesium.Cartesian2(x, y));
  feature.color = Cesium.Color.fromCssColorString("#ffd84d");
  const label = document.body.appendChild(document.createElement("div"));
  label.textContent = `id: ${feature.getProperty("id")}`;
  label.style.cssText = `position: absolute; left: ${x}px; top: ${y}px; translate: -50% 70px; padding: 6px 12px;
    border-radius: 5px; background: #222c; color: white; font: 16px sans-serif`;
}

const browser = await launch();
const globe = await openGlobe(browser, dirname(tiles), { width: 1200, height: 700 });
await globe.load(basename(tiles));
await globe.look(VIEW);
await globe.page.evaluate(pick, CLICK);
await globe.page.evaluate(drawWell);
await globe.page.screenshot({ path: picture });
await globe.close();
await browser.close();
