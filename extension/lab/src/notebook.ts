import type { JupyterFrontEnd } from "@jupyterlab/application";
import { PathExt } from "@jupyterlab/coreutils";
import { NotebookActions, type NotebookPanel } from "@jupyterlab/notebook";
import type { Contents } from "@jupyterlab/services";
import type { ArchiveDocument } from "./archive";

/** Write a notebook beside the archive that opens it and makes the same edits, and move there. */
export async function continueInNotebook(app: JupyterFrontEnd, explorer: ArchiveDocument): Promise<void> {
  const { contents, kernelspecs } = app.serviceManager;
  const sources = await explorer.content.asCells();
  const name = explorer.context.sessionContext.session?.kernel?.name ?? "python3";
  const spec = kernelspecs.specs?.kernelspecs[name];
  const content = {
    nbformat: 4,
    nbformat_minor: 5,
    metadata: { kernelspec: { name, display_name: spec?.display_name ?? name, language: "python" } },
    cells: sources.map((source, index) => ({
      id: `jarlab-${index}`,
      cell_type: "code",
      source,
      metadata: {},
      outputs: [],
      execution_count: null,
    })),
  };
  const path = await newNotebook(contents, explorer.context.path);
  await contents.save(path, { type: "notebook", format: "json", content });
  await explorer.content.savedAs(sources);

  const panel: NotebookPanel | undefined = await app.commands.execute("docmanager:open", { path });
  // Notebook 7 opens it in another browser tab, where it is the analyst who runs it.
  if (!panel?.isAttached) return;
  // Two workspaces on one archive would drift apart, and an agent could stay on the wrong one.
  explorer.close();
  await panel.sessionContext.ready;
  await NotebookActions.runAll(panel.content, panel.sessionContext);
  panel.content.activeCellIndex = 0;
  await panel.content.scrollToItem(0);
}

/** Named after the archive where that name is free. The server refuses to rename onto a file. */
async function newNotebook(contents: Contents.IManager, archive: string): Promise<string> {
  const { path } = await contents.newUntitled({ path: PathExt.dirname(archive), type: "notebook" });
  const wanted = `${archive.slice(0, -PathExt.extname(archive).length || undefined)}.ipynb`;
  return contents.rename(path, wanted).then(
    (renamed) => renamed.path,
    () => path,
  );
}
