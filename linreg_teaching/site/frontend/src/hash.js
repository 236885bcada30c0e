// SHA-256 from a library, because crypto.subtle is undefined on a site that is served over HTTP.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";

/** Returns the hexadecimal SHA-256 digest of `text`.
 * @param {string} text */
export function hashText(text) {
  return bytesToHex(sha256(utf8ToBytes(text)));
}
