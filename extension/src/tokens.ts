import { h } from "./dom";
import { kindOf } from "./ids";

/** Text and style; for a symbol also its id, and whether it is declared here. */
export type Token = [text: string, style: string, symbol?: string, declared?: boolean];

/** One element for each token. */
export function highlighted(tokens: Token[]): HTMLElement {
  const parts = tokens.map(([text, style, symbol, declared]) => {
    if (!symbol) return h("span", { class: style || null }, text);
    const names = `symbol ${kindOf(symbol)}${declared ? " declared" : ""}`;
    return h("span", { class: names, title: symbol, "data-symbol": symbol }, text);
  });
  return h("span", { class: "text" }, ...parts);
}
