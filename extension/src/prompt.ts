import { button, h, onKeys } from "./dom";

/** One line of input at the foot of a viewer. If the answer is refused, it stays and says why. */
export class Prompt {
  private label = h("span", { class: "name" });
  private input = h("input", { type: "text", spellcheck: false });
  private problem = h("div", { class: "problem", role: "alert" });
  private accept: (text: string) => Promise<unknown> = async () => {};
  private origin: HTMLElement | null = null;
  private submitting = false;
  readonly element = h(
    "div",
    { class: "prompt", hidden: "" },
    this.label,
    this.input,
    button("OK", () => this.submit()),
    button("Cancel", () => this.close()),
    this.problem,
  );

  constructor() {
    onKeys(this.input, { Enter: () => this.submit(), Escape: () => this.close() });
    onKeys(this.element, { Escape: () => this.close() });
  }

  /** An `initial` text that comes late never overwrites what has been typed. */
  async open(label: string, initial: string | Promise<string | undefined>, accept: Prompt["accept"]) {
    if (this.element.hidden)
      this.origin = (this.element.getRootNode() as ShadowRoot).activeElement as HTMLElement;
    this.accept = accept;
    this.label.textContent = this.input.ariaLabel = label;
    this.problem.textContent = this.input.value = "";
    this.element.hidden = false;
    this.input.focus();
    const text = typeof initial === "string" ? initial : await initial;
    if (this.accept === accept && !this.input.value) {
      this.input.value = text ?? "";
      this.input.select();
    }
  }

  private async submit(): Promise<void> {
    if (this.submitting) return;
    this.submitting = true;
    try {
      await this.accept(this.input.value);
      this.close();
    } catch (error) {
      this.problem.textContent = (error as Error).message;
    } finally {
      this.submitting = false;
    }
  }

  private close(): void {
    const fallback = this.element.parentElement?.querySelector<HTMLElement>(
      ".pane:not([hidden]) [tabindex='0']",
    );
    (this.origin?.isConnected ? this.origin : fallback)?.focus({ preventScroll: true });
    this.element.hidden = true;
  }
}
