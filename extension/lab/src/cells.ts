/** Cells that an agent adds, and those that the analyst takes from the feed. None is ever run here. */
import type { NotebookPanel } from "@jupyterlab/notebook";
import { CommsOverSubshells, type Kernel } from "@jupyterlab/services";
import { INSERT_CELL } from "../../src/notebook";

const COMM_TARGET = "jarlab.cells";
const COMM_VERSION = 1;
const SUBSHELL_MS = 2000;
const MARK = "jarlab";

interface NewCell {
  source: string;
  kind: "code" | "markdown";
  agent?: string;
}

export function serveCells(panel: NotebookPanel): void {
  const listen = () => {
    const kernel = panel.sessionContext.session?.kernel;
    kernel?.registerCommTarget(COMM_TARGET, (comm, opening) => {
      if (opening.content.data.version === COMM_VERSION) void accept(panel, comm);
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

async function accept(panel: NotebookPanel, comm: Kernel.IComm): Promise<void> {
  // Of several views of one notebook, the one that took the kernel last may have been closed since.
  const model = panel.context.model;
  if (panel.context.isDisposed || model.readOnly) return;
  comm.onMsg = (message) => {
    const cell = message.content.data as unknown as NewCell;
    // At the end: below the cursor, it would be next in line for an analyst who is pressing Shift+Enter.
    insert(panel, model.cells.length, cell);
  };
  // On a subshell the answer does not queue behind a running cell. An older kernel never starts one.
  comm.commsOverSubshells = CommsOverSubshells.PerCommTarget;
  const patience = new Promise((resolve) => setTimeout(resolve, SUBSHELL_MS));
  await Promise.race([(comm as { subshellStarted?: Promise<void> }).subshellStarted, patience]).catch(
    () => {},
  );
  if (!comm.isDisposed) comm.send({ notebook: panel.context.path });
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
