// Builds the page from nodes. Text only ever becomes a text node or an attribute's value.

/** @typedef {Node | string | null | false} Child */
/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, String(value));
  }
  for (const child of children) {
    if (child) element.append(child);
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {Element} E
 * @param {string} selector
 * @param {new () => E} kind
 */
export function find(selector, kind) {
  const element = document.querySelector(selector);
  if (element instanceof kind) return element;
  throw new Error(`the page has no ${selector}`);
}

/** Replaces what an element holds, and leaves focus and scrolling where they were. @type {(parent: Element, children: Node[]) => void} */
export function redraw(parent, children) {
  const focused = parent.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  const keyed = () => [...parent.querySelectorAll("[data-key]")];
  const scrolled = new Map(keyed().map((old) => [old.getAttribute("data-key"), [old.scrollLeft, old.scrollTop]]));
  parent.replaceChildren(...children);
  for (const element of keyed()) {
    const key = element.getAttribute("data-key");
    const [left = 0, top = 0] = scrolled.get(key) ?? [];
    if (left || top) element.scrollTo(left, top);
    if (key === focused && element instanceof HTMLElement) element.focus({ preventScroll: true });
  }
}
