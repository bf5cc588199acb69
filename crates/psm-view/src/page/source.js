// Where the model comes from: the server, or the page itself.

/**
 * @typedef {{ count: number, volume: number, area: number }} Totals
 * @typedef {{ name: string, headings: string[], rows: (string | number | null)[][], count: number, totals: (number | null)[] }} Schedule
 * @typedef {object} Summary
 * @property {{ kind: string, type: string, count: number, volume: number | null, area: number | null }[]} elements
 * @property {Schedule[]} schedules
 * @property {(Totals & { label: string, kind: string })[]} labels
 * @property {(Totals & { material: string })[]} materials
 * @property {Record<string, { count: number, sum: number }>} reports
 * @property {import("./camera.js").Box | null} bounds
 */

/**
 * @typedef {{ axis: number, at: number }} Cut
 * @typedef {import("./camera.js").Perspective} Perspective
 * @typedef {{ camera: string | null, perspective: Perspective | null, isPlan: boolean }} FirstView
 * @typedef {{ voids: boolean, cut: Cut | null, view: FirstView, colorBy: string | null, sun: import("./sun.js").Sun }} Flags
 * @typedef {{ cameras: { name: string, perspective: Perspective }[], attributes: string[], location: import("./sun.js").Place | null }} Offers
 * @typedef {{ title: string, subject?: number, summary: Summary, isSelection: boolean } & Flags & Offers} Description
 * @typedef {{ errors: string[], warnings: string[], prints: string[] }} Messages
 * @typedef {import("./params.js").Controls} Controls
 * @typedef {{ version: number, busy?: boolean, failed?: boolean, controls?: Controls | null, messages: Messages, number: number, model: Description | null }} Status
 * @typedef {[first: number, count: number]} Span
 */

/**
 * @template Header
 * @typedef {{ header: Header, section: (span: Span) => Uint32Array }} Packet
 */

export const isLive = document.getElementById("inside-status") === null;

/** A newer model has replaced the one that was asked about, or the server has stopped. Either is dealt with elsewhere. */
export class Unavailable extends Error {}

/** @param {string} base64 */
export function decodeBase64(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** @param {string} name @param {Record<string, string | number>} query @param {RequestInit} [request] */
async function fetchPart(name, query, request) {
  if (!isLive) return decodeBase64(document.getElementById(`inside-${name}`)?.textContent ?? "").buffer;
  const unavailable = () => Promise.reject(new Unavailable());
  const search = new URLSearchParams(Object.entries(query).map(([key, value]) => [key, String(value)]));
  const response = await fetch(`/${name}?${search}`, request).catch(unavailable);
  if (response.status === 410) return unavailable();
  if (!response.ok) throw new Error(`psm refused a request: ${(await response.text()) || response.statusText}`);
  return response.arrayBuffer().catch(unavailable);
}

/** @param {Parameters<typeof fetchPart>} what */
export const fetchJson = async (...what) => JSON.parse(new TextDecoder().decode(await fetchPart(...what)));

/**
 * @template Header
 * @param {string} name
 * @param {number} model
 * @param {Record<string, string>} [query]
 * @returns {Promise<Packet<Header>>}
 */
export async function fetchPacket(name, model, query) {
  const buffer = await fetchPart(name, { model, ...query });
  const length = new DataView(buffer).getUint32(0, true);
  return {
    header: JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length))),
    section: ([first, count]) => new Uint32Array(buffer, 4 + length + 4 * first, count),
  };
}

/** A number for each terminal. @typedef {{ width: 1 | 2 | 4, numbers: Span }} Column */

/** @param {Column} column @param {Packet<unknown>["section"]} section */
export function readColumn({ width, numbers }, section) {
  const { buffer, byteOffset, byteLength } = section(numbers);
  return new { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array }[width](/** @type {ArrayBuffer} */ (buffer), byteOffset, byteLength / width);
}

/** As psm finds a camera or an attribute: letter case matters only where it tells two apart. @param {string} name @param {string[]} known */
export const knownAs = (name, known) => known.find((one) => one === name) ?? known.find((one) => one.toLowerCase() === name.trim().toLowerCase());

/** The same bytes. @param {Uint32Array} numbers */
export const asFloats = (numbers) => new Float32Array(numbers.buffer, numbers.byteOffset, numbers.length);
