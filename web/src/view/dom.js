// Describing elements, and making the document match. Strings go in as text, and never as markup.

/**
 * A function is a listener, false or null is no attribute, and a list is one of classes.
 * An element with a `key` is never turned into one with another.
 * @typedef {Record<string, string | number | boolean | null | undefined | unknown[] | ((event: any) => unknown)>} Attributes
 */
/** @typedef {{ tag: string, attributes: Attributes, children: Content[] }} Description */
/** @typedef {Description | Element | string | false | null | undefined} Child */
/** @typedef {Child | Contents} Content */
/** @typedef {Content[]} Contents */

const SVG = "http://www.w3.org/2000/svg";
/** @type {WeakMap<Node, Description>} */
const described = new WeakMap();

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Content[]} children
 * @returns {Description}
 */
export function h(tag, attributes = {}, ...children) {
  return { tag, attributes, children };
}

/**
 * Gives `parent` these children. The elements that are there are kept where they can be, so that
 * the focus, a scroll and a click that is half made all outlast a redraw.
 * @param {Element} parent
 * @param {Content[]} children
 */
export function render(parent, ...children) {
  /** @type {ChildNode | null} */
  let next = parent.firstChild;
  const dropUpTo = (/** @type {ChildNode | null} */ end) => {
    while (next && next !== end) {
      const dropped = next;
      next = next.nextSibling;
      dropped.remove();
    }
  };
  for (const child of flatten(children)) {
    const kept = find(next, child);
    if (kept) dropUpTo(kept);
    const node = kept ?? create(parent, child);
    if (kept) next = kept.nextSibling;
    else parent.insertBefore(node, next);
    if (typeof child === "string" && node.nodeValue !== child) node.nodeValue = child;
    if (typeof child !== "string" && !(child instanceof Element)) fill(/** @type {Element} */ (node), child);
  }
  dropUpTo(null);
}

/**
 * What is absent becomes empty text, which holds its place.
 * @param {Content} content
 * @returns {(Description | Element | string)[]}
 */
function flatten(content) {
  return Array.isArray(content) ? content.flatMap(flatten) : [content || ""];
}

/**
 * The node that can be `child`: `next`, or any later one with its key.
 * @param {ChildNode | null} next
 * @param {Description | Element | string} child
 */
function find(next, child) {
  if (typeof child === "string") return next instanceof Text ? next : null;
  const isUnique = child instanceof Element || child.attributes.key != null;
  for (let node = next; node; node = isUnique ? node.nextSibling : null) {
    const own = described.get(node);
    if (child instanceof Element ? node === child : own && isAlike(own, child)) return node;
  }
  return null;
}

/** @type {(first: Description, second: Description) => boolean} */
const isAlike = (first, second) => first.tag === second.tag && first.attributes.key === second.attributes.key;

/**
 * @param {Element} parent
 * @param {Description | Element | string} child
 */
function create(parent, child) {
  if (typeof child === "string") return new Text();
  if (child instanceof Element) return child;
  const isSvg = child.tag === "svg" || parent.namespaceURI === SVG;
  return isSvg ? document.createElementNS(SVG, child.tag) : document.createElement(child.tag);
}

/**
 * @param {Element} element
 * @param {Description} description
 */
function fill(element, description) {
  const old = described.get(element)?.attributes ?? {};
  described.set(element, description);
  render(element, description.children);
  for (const name of Object.keys({ ...old, ...description.attributes })) {
    const value = description.attributes[name];
    if (name === "value" || name === "checked" || name.startsWith("on")) {
      if (Reflect.get(element, name) !== value) Reflect.set(element, name, value ?? null);
    } else if (name !== "key" && value !== old[name]) setAttribute(element, name, value);
  }
}

/**
 * @param {Element} element
 * @param {string} name
 * @param {Attributes[string]} value
 */
function setAttribute(element, name, value) {
  const text = Array.isArray(value) ? value.filter(Boolean).join(" ") : String(value);
  const isFlag = typeof value === "boolean" && !name.startsWith("aria-");
  if (value == null || (isFlag && !value)) element.removeAttribute(name);
  // The content security policy allows no style attribute, but does allow this.
  else if (name === "style") /** @type {HTMLElement} */ (element).style.cssText = text;
  else if (element.getAttribute(name) !== text) element.setAttribute(name, isFlag ? "" : text);
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Scrolls `list` alone until `item` shows. Scrolling the page would take the board away.
 * @param {Element | null} list
 * @param {Element | null | undefined} item
 */
export function reveal(list, item) {
  if (!list || !item) return;
  const outer = list.getBoundingClientRect();
  const inner = item.getBoundingClientRect();
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    list.scrollTop += inner.top - outer.top - outer.height / 2;
  }
}
