/** DOM helpers. Strings become text nodes or attribute values, and are never parsed as markup. */

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

export const getElement = (id) => document.getElementById(id);

/** Set `attributes` on `element`. A value of `null` or `undefined` removes the attribute. */
export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null) element.removeAttribute(name);
    else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
  }
  return element;
}

export function createElement(tagName, attributes = {}, ...children) {
  const element = setAttributes(document.createElement(tagName), attributes);
  element.append(...children);
  return element;
}

export function createSvgElement(tagName, attributes = {}, ...children) {
  const element = setAttributes(document.createElementNS(SVG_NAMESPACE, tagName), attributes);
  element.append(...children);
  return element;
}

export function createButton(label, onClick, attributes = {}) {
  const button = createElement("button", { type: "button", ...attributes }, label);
  button.addEventListener("click", onClick);
  return button;
}

/** Set the text only if it differs, so that a live region does not announce it again. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Use `aria-disabled`, because the `disabled` attribute would take the focus from `button`. */
export function setEnabled(button, isEnabled) {
  setAttributes(button, { "aria-disabled": isEnabled ? null : "true" });
}

export const isEnabled = (button) => !button.hasAttribute("aria-disabled");

/** Make `children` the children of `parent`, without detaching those that are already in order. */
export function reconcileChildren(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, index) => {
    if (parent.children[index] !== child)
      parent.insertBefore(child, parent.children[index] ?? null);
  });
}

const renderedJson = new WeakMap();

/** Replace the children of `parent` with `createChildren(data)`, unless `data` is unchanged. */
export function renderIfChanged(parent, data, createChildren) {
  const json = JSON.stringify(data);
  if (renderedJson.get(parent) === json) return;
  renderedJson.set(parent, json);
  parent.replaceChildren(...createChildren(data));
}

/** Return `cache.get(key)`, after storing `createValue()` there if `key` is absent. */
export function getOrCreate(cache, key, createValue) {
  if (!cache.has(key)) cache.set(key, createValue());
  return cache.get(key);
}

/** Send `message` to screen readers. */
export function announce(message) {
  getElement("announcer").textContent = message;
}
