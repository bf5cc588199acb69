// What the page of globe.js has. CesiumJS's own types leave out the statistics that the checks read.
declare const Cesium: any;
interface Window {
  scene: any;
  tileset: any;
  widget: any;
}
