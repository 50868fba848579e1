/** Cells that an agent adds, and those that the analyst takes from the feed. None is ever run here. */
import type { NotebookPanel } from "@jupyterlab/notebook";
import { INSERT_CELL } from "../../src/notebook";
import { claim, type NewCell } from "./server";

const COMM_TARGET = "jarlab.cells";
const COMM_VERSION = 1;
const MARK = "jarlab";

export function serveCells(panel: NotebookPanel): void {
  const { context } = panel;
  const listen = () => {
    const kernel = context.sessionContext.session?.kernel;
    kernel?.registerCommTarget(COMM_TARGET, (_comm, opening) => {
      const { version, offer } = opening.content.data;
      if (version !== COMM_VERSION || context.isDisposed || context.model.readOnly) return;
      void claim(kernel, String(offer), context.path).then(({ cell }) => {
        // At the end: below the cursor, it would be next in line for an analyst who is pressing Shift+Enter.
        if (cell) insert(panel, context.model.cells.length, cell);
      });
    });
  };
  panel.sessionContext.kernelChanged.connect(listen, panel);
  listen();

  panel.node.addEventListener(INSERT_CELL, (event) => {
    const { content } = panel;
    if (!content.model || content.model.readOnly) return;
    event.preventDefault();
    const feed = content.widgets.findIndex((cell) => event.composedPath().includes(cell.node));
    const index = (feed < 0 ? content.activeCellIndex : feed) + 1;
    insert(panel, index, { kind: "code", source: String((event as CustomEvent).detail) });
    content.activeCellIndex = index;
    void content.scrollToItem(index).then(() => content.activeCell?.node.focus());
  });

  panel.content.modelContentChanged.connect(() => showMarks(panel), panel);
  void panel.revealed.then(() => showMarks(panel));
}

function insert(panel: NotebookPanel, index: number, { source, kind, agent }: NewCell): void {
  const active = panel.isDisposed ? undefined : panel.content.activeCellIndex;
  const metadata = agent === undefined ? {} : { tags: ["agent"], [MARK]: { version: 1, agent } };
  panel.context.model.sharedModel.insertCell(index, { cell_type: kind, source, metadata });
  if (active === undefined) return;
  panel.content.activeCellIndex = active;
  showMarks(panel);
}

/** The style sheet prints the attribute, so a name can only ever be text. */
function showMarks(panel: NotebookPanel): void {
  for (const { model, node } of panel.content.widgets) {
    const agent = model?.getMetadata(MARK)?.agent;
    if (typeof agent !== "string") delete node.dataset.jarlabAgent;
    else if (node.dataset.jarlabAgent !== agent) node.dataset.jarlabAgent = agent;
  }
}
