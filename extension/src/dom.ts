type Child = Node | string | null | undefined | false;
type Attributes = Record<string, string | number | boolean | null | undefined>;

function filled<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null && value !== undefined) element.setAttribute(name, String(value));
  }
  element.append(...children.filter((child): child is Node | string => Boolean(child)));
  return element;
}

/** Strings become text nodes. Nothing in the viewers parses HTML, so an archive's text stays text. */
export function h<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Attributes = {},
  ...children: Child[]
) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg<K extends keyof SVGElementTagNameMap>(
  tag: K,
  attributes: Attributes = {},
  ...children: Child[]
) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** A `title` names a button whose text is only a sign. */
export function button(text: string, onClick: () => unknown, title?: string): HTMLButtonElement {
  const element = h("button", { type: "button", title, "aria-label": text.length > 1 ? null : title }, text);
  element.addEventListener("click", onClick);
  return element;
}

/** Run the handler for a key, named as in `d`, `Shift+u`, `Ctrl+z` or `Alt+ArrowLeft`. Typing is left alone. */
export function onKeys(element: HTMLElement | SVGElement, handlers: Record<string, () => unknown>): void {
  element.addEventListener("keydown", (untyped) => {
    const event = untyped as KeyboardEvent;
    const isField = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
    if (event.isComposing || (isField && event.target !== element)) return;
    if (event.target instanceof HTMLButtonElement && ["Enter", " "].includes(event.key)) return;
    const isLetter = /^[a-z]$/i.test(event.key);
    const modifiers = [
      (event.ctrlKey || event.metaKey) && "Ctrl+",
      event.altKey && "Alt+",
      // Some layouts need Shift for ";", "/" and the digits.
      event.shiftKey && (isLetter || event.key.length > 1) && "Shift+",
    ];
    const handler =
      handlers[modifiers.filter(Boolean).join("") + (isLetter ? event.key.toLowerCase() : event.key)];
    if (!handler) return;
    event.preventDefault();
    event.stopPropagation();
    handler();
  });
}

export function hasFocus(element: Element): boolean {
  return element.contains((element.getRootNode() as ShadowRoot).activeElement);
}

/** Buttons of which one is pressed. */
export class Choice {
  readonly element = h("div", { class: "choice", role: "group" });
  private values: string[] = [];
  private shown = "";
  private value = "";

  constructor(private choose: (value: string) => unknown) {}

  show(labels: Record<string, string>, value = ""): void {
    this.value = value;
    if (this.shown !== JSON.stringify(labels)) {
      this.shown = JSON.stringify(labels);
      this.values = Object.keys(labels);
      this.element.replaceChildren(
        ...Object.entries(labels).map(([one, text]) => button(text, () => this.choose(one))),
      );
    }
    this.values.forEach((one, at) => {
      this.element.children[at]?.setAttribute("aria-pressed", String(one === value));
    });
  }

  next(): void {
    const next = this.values[(this.values.indexOf(this.value) + 1) % this.values.length];
    if (next) this.choose(next);
  }
}
