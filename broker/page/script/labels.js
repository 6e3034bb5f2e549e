// Draws refs on the page, for a screenshot.

import { reaches } from './aim.js';
import { expose } from './api.js';
import { areaBox } from './areas.js';
import { elementAt } from './dom.js';
import { makeLayer, piece, placeOver } from './layer.js';
import { labelsOf } from './names.js';
import { itemsIn, outline } from './outline.js';
import { refOf } from './refs.js';

const MOST_LABELS = 1000;
const LABEL_COLOURS = ['#dc2626', '#1d4ed8', '#047857', '#a21caf', '#b45309'];
const LABEL_STYLE = `
.layer { position: absolute; }
.box { border: 1.5px solid var(--colour); border-radius: 2px; }
.ref { position: absolute; left: -1.5px; bottom: calc(100% - 3px); padding: 0 3px; border-radius: 2px; background: var(--colour); font: 700 11px/13px system-ui, sans-serif; }
.inside .ref { bottom: auto; top: 0; }`;

/** @type {ReturnType<typeof makeLayer> | undefined} */
let labelLayer;

/** Where an element can be seen, or undefined if it is covered or scrolled away. @param {Element} element @param {boolean} beyondViewport */
function labelledBox(element, beyondViewport) {
  const box = [element, ...labelsOf(element)]
    .map((each) => (each instanceof HTMLAreaElement ? areaBox(each) : each.getBoundingClientRect()))
    .find(({ width, height }) => width > 2 && height > 2);
  if (!box) return undefined;
  const [left, right, top, bottom] = [
    Math.max(box.left, 0),
    Math.min(box.right, innerWidth),
    Math.max(box.top, 0),
    Math.min(box.bottom, innerHeight),
  ];
  if (left >= right || top >= bottom) return beyondViewport ? box : undefined;
  const isUncovered = [0.5, 0.1, 0.9].some((part) =>
    reaches(elementAt(left + (right - left) * part, top + (bottom - top) * part), element),
  );
  return isUncovered ? box : undefined;
}

/** @param {boolean} beyondViewport */
function drawLabels(beyondViewport) {
  eraseLabels();
  /** @type {HTMLElement[]} */
  const labels = [];
  for (const { element } of itemsIn(outline().parts, (item) => item.usable)) {
    const box = labels.length < MOST_LABELS && labelledBox(element, beyondViewport);
    if (!box) continue;
    const ref = refOf(element);
    const label = piece(box.top < 10 && box.bottom > 0 ? 'box inside' : 'box', piece('ref', `@${ref}`));
    label.style.setProperty('--colour', LABEL_COLOURS[ref % LABEL_COLOURS.length]);
    const left = Math.max(box.left + scrollX, 0);
    labels.push(
      placeOver(label, { left, top: box.top + scrollY, width: box.right + scrollX - left, height: box.height }),
    );
  }
  labelLayer = makeLayer(LABEL_STYLE, ...labels);
  labelLayer.raise();
}

function eraseLabels() {
  labelLayer?.remove();
  labelLayer = undefined;
}

expose({ drawLabels, eraseLabels });
