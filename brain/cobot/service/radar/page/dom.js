// Builds and updates the page. Strings only ever become text nodes and attribute values, never markup.

const builder = (create) => (tag, attributes, ...children) => {
  const element = create(tag);
  for (const [name, value] of Object.entries(attributes)) set(element, name, value);
  element.append(...shown(children));
  return element;
};

export const html = builder((tag) => document.createElement(tag));
export const svg = builder((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
export const byId = (id) => document.getElementById(id);
export const classes = (...names) => names.filter(Boolean).join(" ");
export const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

/** Makes these the children of `parent`. Existing nodes are updated in place, so that focus, clicks and transitions survive. */
export function render(parent, ...children) {
  const wanted = shown(children).map((child) => (child instanceof Node ? child : new Text(child)));
  wanted.forEach((next, index) => {
    const old = parent.childNodes[index];
    if (!old) parent.append(next);
    else if (old.nodeName !== next.nodeName) old.replaceWith(next);
    else if (!old.isEqualNode(next)) update(old, next);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function update(old, next) {
  if (old instanceof Text) {
    old.data = next.data;
    return;
  }
  for (const name of old.getAttributeNames()) if (!next.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of next.attributes) if (old.getAttribute(name) !== value) set(old, name, value);
  render(old, [...next.childNodes]);
}

function set(element, name, value) {
  if (name === "style") element.style.cssText = value; // the Content-Security-Policy forbids setting the attribute
  else element.setAttribute(name, value);
}

const shown = (children) => children.flat(Infinity).filter((child) => child || child === 0);
