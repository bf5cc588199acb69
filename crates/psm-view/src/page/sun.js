// Where the sun stands. A saved page has no psm to ask, so this follows `psm_scene::light::Day`; a test compares them.

import { viewAxes } from "./camera.js";

/**
 * @typedef {{ latitude: number, longitude: number, north: number }} Place In radians. North is anticlockwise from the plan's.
 * @typedef {{ kind: "studio" | "off" } | { kind: "angles", azimuth: number, altitude: number } | { kind: "real", date: string, minutes: number }} Sun
 */

/** It shows the form well from where the camera starts. */
export const STUDIO_SUN = viewAxes(-0.55, 0.85)[2];

const RADIANS = Math.PI / 180;
const J2000 = Date.UTC(2000, 0, 1, 12);
const CENTURY_MILLISECONDS = 36525 * 86_400_000;

/** To a hundredth of a degree, by the short series in Meeus's Astronomical Algorithms. @param {number} milliseconds Since 1970. */
function declinationAt(milliseconds) {
  const t = (milliseconds - J2000) / CENTURY_MILLISECONDS;
  const [anomaly, node] = [(357.52911 + 35999.05029 * t - 0.0001537 * t * t) * RADIANS, (125.04 - 1934.136 * t) * RADIANS];
  const centre = (1.914602 - 0.004817 * t) * Math.sin(anomaly) + (0.019993 - 0.000101 * t) * Math.sin(2 * anomaly) + 0.000289 * Math.sin(3 * anomaly);
  const longitude = 280.46646 + 36000.76983 * t + 0.0003032 * t * t + centre - 0.00569 - 0.00478 * Math.sin(node);
  const obliquity = 23.439291 - 0.0130042 * t + 0.00256 * Math.cos(node);
  return Math.asin(Math.sin(obliquity * RADIANS) * Math.sin(longitude * RADIANS));
}

/** @param {number} east @param {number} northward @param {number} up @param {number} north */
function inWorld(east, northward, up, north) {
  const [sin, cos] = [Math.sin(north), Math.cos(north)];
  return [east * cos - northward * sin, up, -(east * sin + northward * cos)];
}

/** @param {Place} place @param {string} date As 2025-06-21. @param {number} minutes Since midnight, in solar time. */
export function realSun({ latitude, longitude, north }, date, minutes) {
  const declination = declinationAt(Date.parse(date) + (minutes - (4 * longitude) / RADIANS) * 60_000);
  const hour = (minutes / 4 - 180) * RADIANS;
  const [out, polar] = [Math.cos(declination) * Math.cos(hour), Math.sin(declination)];
  const [sin, cos] = [Math.sin(latitude), Math.cos(latitude)];
  return inWorld(-Math.cos(declination) * Math.sin(hour), cos * polar - sin * out, cos * out + sin * polar, north);
}

/** In degrees, clockwise from true north and above the horizon. @param {{ azimuth: number, altitude: number }} angles @param {number} north */
export function sunAt({ azimuth, altitude }, north) {
  const [bearing, height] = [(azimuth % 360) * RADIANS, altitude * RADIANS];
  return inWorld(Math.sin(bearing) * Math.cos(height), Math.cos(bearing) * Math.cos(height), Math.sin(height), north);
}

/** The azimuth and altitude that `sunAt` takes. @param {number[]} direction @param {number} north */
export const anglesOf = ([x, y, z], north) => [(Math.atan2(x, -z) + north) / RADIANS, Math.asin(y) / RADIANS];
