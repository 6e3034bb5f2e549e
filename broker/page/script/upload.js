// Files come as bytes, since an extension without access to file URLs may not name a path.
import { requireEnabled } from './aim.js';
import { expose, Refusal } from './api.js';
import { announceChange } from './fields.js';
import { describe, elementOf } from './refs.js';

/** @type {HTMLInputElement} */
let fileInput;
/** The pieces of each file so far. @type {Blob[][]} */
let fileChunks = [];

/** @param {HTMLInputElement} input */
function useFileInput(input) {
  fileInput = input;
  fileChunks = [];
}

/** Says whether the target is a file input, or has to be clicked to open a chooser. @param {number} ref */
function aimUpload(ref) {
  const element = elementOf(ref);
  const input = element instanceof HTMLLabelElement ? element.control : element;
  if (!(input instanceof HTMLInputElement) || input.type !== 'file')
    return { kind: 'opener', label: describe(element) };
  requireEnabled(input);
  useFileInput(input);
  return { kind: 'input', label: describe(input) };
}

/** @param {number} index @param {string} base64 */
function addFileChunk(index, base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  fileChunks[index] ??= [];
  fileChunks[index].push(new Blob([bytes]));
}

/** @param {{name: string, type: string, size: number, lastModified: number}[]} files */
function giveFiles(files) {
  const chunks = fileChunks;
  fileChunks = [];
  if (files.length > 1 && !fileInput.multiple) {
    throw new Refusal('INVALID_ARGUMENT', 'The input takes one file. Upload them one at a time.', true);
  }
  const transfer = new DataTransfer();
  for (const [index, file] of files.entries()) transfer.items.add(new File(chunks[index] ?? [], file.name, file));
  if (files.some(({ size }, index) => transfer.files[index].size !== size)) {
    throw new Refusal('NOT_APPLIED', 'A file changed while it was being read. Upload it again.', true);
  }
  fileInput.files = transfer.files;
  announceChange(fileInput);
}

expose({ aimUpload, useFileInput, addFileChunk, giveFiles });
