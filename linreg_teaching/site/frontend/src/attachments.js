// Photos of handwritten work, stored in the format of notebook attachments.
import { createElement } from "./dom.js";

// Large enough for legible handwriting, and small enough to upload with a notebook.
const MAX_SIDE_PIXELS = 1400;
const JPEG_QUALITY = 0.7;

/** @typedef {Record<string, Record<string, string | string[]>>} Attachments name: {type: base 64} */

/** @param {File} file @returns {Promise<Attachments[string]>} */
export async function createAttachment(file) {
  const photo = await createImageBitmap(file);
  const scale = Math.min(1, MAX_SIDE_PIXELS / Math.max(photo.width, photo.height));
  const canvas = createElement("canvas", {
    width: scale * photo.width,
    height: scale * photo.height,
  });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.fillStyle = "white"; // JPEG would turn what is transparent black.
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(photo, 0, 0, canvas.width, canvas.height);
  return { "image/jpeg": canvas.toDataURL("image/jpeg", JPEG_QUALITY).split(",")[1] };
}

/** Returns the `attachments` that `text` references, or undefined if there are none.
 * @template T @param {Record<string, T> | undefined} attachments @param {string} text */
export function filterReferencedAttachments(attachments, text) {
  const referenced = Object.entries(attachments ?? {}).filter(([name]) =>
    [name, encodeURI(name)].some((variant) => text.includes(`attachment:${variant}`)),
  );
  return referenced.length ? Object.fromEntries(referenced) : undefined;
}

/** Returns the data URL of the attachment that `link` names.
 * @param {Attachments | undefined} attachments @param {string} link */
export function getAttachmentUrl(attachments, link) {
  const [type, data] =
    Object.entries(attachments?.[decodeURI(link.replace("attachment:", ""))] ?? {})[0] ?? [];
  return type && `data:${type};base64,${[data].flat().join("")}`;
}
