/** The switch between what agents may do, for the feed and for the side panel. */
import { button, h } from "./dom";

const MODES = {
  edit: ["Can edit", "Agents may use all their tools"],
  "read-only": [
    "Read-only",
    "Agents may read and navigate, but not edit, write files, add cells or run code",
  ],
  paused: ["Paused", "Every call is refused"],
} as const;

export type Mode = keyof typeof MODES;

export class ModeSwitch {
  readonly element = h("div", { class: "jarlab-modes", role: "group", "aria-label": "What agents may do" });

  constructor(choose: (mode: Mode) => void) {
    for (const [value, [label, title]] of Object.entries(MODES)) {
      const choice = button(label, () => choose(value as Mode), title);
      this.element.append(Object.assign(choice, { value }));
    }
  }

  /** Only the kernel's word moves the switch, so it never claims a pause that is not in force. */
  show(mode: Mode | undefined): void {
    for (const choice of this.element.querySelectorAll("button")) {
      choice.ariaPressed = String(choice.value === mode);
    }
  }
}
