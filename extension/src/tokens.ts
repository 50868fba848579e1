import { h } from "./dom";

/** Text and style; for a symbol also its id, and whether it is declared here. */
export type Token = [text: string, style: string, symbol?: string, declared?: boolean];

export function highlighted(tokens: Token[]): HTMLElement {
  const parts = tokens.map(([text, style, symbol, declared]) => {
    if (!symbol) return style ? h("span", { class: style }, text) : text;
    const kind = /\([^.]*$/.test(symbol) ? "method" : /:[^.]*$/.test(symbol) ? "field" : "type";
    const names = `symbol ${kind}${declared ? " declared" : ""}`;
    return h("span", { class: names, title: symbol, "data-symbol": symbol }, text);
  });
  return h("span", { class: "text" }, ...parts);
}
