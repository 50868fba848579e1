/** The part of the side panel that gives a client's configuration. */
import { Clipboard } from "@jupyterlab/apputils";
import { URLExt } from "@jupyterlab/coreutils";
import type { ServerConnection } from "@jupyterlab/services";
import { h } from "../../src/dom";
import { CLIENTS, type Stdio } from "./clients";

const HERE = "On Jupyter's machine";
const ELSEWHERE = "On another machine";
const HIDDEN = "••••••••";

export class Connect {
  readonly element: HTMLElement;
  private readonly client = this.select("Client", Object.keys(CLIENTS));
  private readonly where = this.select("Where it runs", [HERE, ELSEWHERE]);
  private readonly text = h("pre", { tabindex: 0, "aria-label": "Configuration" });
  private readonly advice = h("p", { class: "jarlab-faint" });
  private readonly copy = h("button", { type: "button", class: "jp-mod-styled jp-mod-accept" });
  private stdio?: Stdio;

  constructor(private readonly server: ServerConnection.ISettings) {
    if (!["localhost", "127.0.0.1", "[::1]"].includes(location.hostname)) this.where.value = ELSEWHERE;
    this.copy.onclick = () => {
      Clipboard.copyToSystem(this.configuration(server.token));
      this.copy.textContent = "Copied";
    };
    this.element = h(
      "div",
      { class: "jarlab-Connect", hidden: "" },
      h("h2", {}, "Connect an agent"),
      h("label", {}, "Client", this.client),
      h("label", {}, "It runs", this.where),
      this.text,
      this.advice,
      this.copy,
    );
  }

  show(stdio: Stdio): void {
    if (this.stdio) return;
    this.stdio = stdio;
    this.element.hidden = false;
    this.draw();
  }

  private select(label: string, choices: string[]): HTMLSelectElement {
    const options = choices.map((choice) => h("option", {}, choice));
    const select = h("select", { "aria-label": label }, ...options);
    select.onchange = () => this.draw();
    return select;
  }

  /** The token is copied but never drawn, since screens get shared. */
  private draw(): void {
    const aboutToken = this.server.token
      ? "The copy holds your Jupyter token, which lets its holder run code here."
      : "This page has no token: put one in place of TOKEN.";
    const place = CLIENTS[this.client.value]?.place;
    this.text.textContent = this.configuration(this.server.token && HIDDEN);
    this.advice.textContent = this.where.value === ELSEWHERE ? `${place} ${aboutToken}` : `${place}`;
    this.copy.textContent = "Copy";
  }

  private configuration(token: string): string {
    const client = CLIENTS[this.client.value];
    if (!client || !this.stdio) return "";
    if (this.where.value === HERE) return client.stdio(this.stdio);
    const url = URLExt.join(this.server.baseUrl, "jarlab/mcp");
    return client.http({ url, headers: { Authorization: `Bearer ${token || "TOKEN"}` } });
  }
}
