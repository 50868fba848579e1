import { ILayoutRestorer, type JupyterFrontEnd, type JupyterFrontEndPlugin } from "@jupyterlab/application";
import { ICommandPalette, showErrorMessage, WidgetTracker } from "@jupyterlab/apputils";
import { INotebookTracker, type NotebookPanel } from "@jupyterlab/notebook";
import { CommandToolbarButton, notebookIcon } from "@jupyterlab/ui-components";
import { h } from "../../src/dom";
import modesStyle from "../../src/modes.css";
import { RESTRICT_AGENTS } from "../../src/notebook";
import { type ArchiveDocument, ArchiveModelFactory, ExplorerFactory, MODEL } from "./archive";
import { serveCells } from "./cells";
import { fileIcon } from "./icon";
import { continueInNotebook } from "./notebook";
import { SidePanel } from "./panel";
import { restrict } from "./server";
import style from "./style.css";

const FACTORY = "jarlab Explorer";
const FILE_TYPE = "jarlab-archive";
const EXTENSIONS = "jar war ear aar jmod apk aab apks xapk apkm dex class"
  .split(" ")
  .map((each) => `.${each}`);
const CONTINUE = "jarlab:continue-in-notebook";
const SHOW_PANEL = "jarlab:show-panel";

const explorer: JupyterFrontEndPlugin<void> = {
  id: "jarlab:explorer",
  description: "Opens archives from the file browser.",
  autoStart: true,
  optional: [ILayoutRestorer, ICommandPalette],
  activate(app: JupyterFrontEnd, restorer: ILayoutRestorer | null, palette: ICommandPalette | null) {
    const tracker = new WidgetTracker<ArchiveDocument>({ namespace: "jarlab-explorer" });
    const factory = new ExplorerFactory({
      name: FACTORY,
      modelName: MODEL,
      fileTypes: [FILE_TYPE],
      defaultFor: [FILE_TYPE],
      readOnly: true,
      preferKernel: true,
      canStartKernel: true,
      autoStartDefault: true,
      shutdownOnClose: true,
    });
    app.docRegistry.addFileType({
      name: FILE_TYPE,
      displayName: "JVM or Android archive",
      extensions: EXTENSIONS,
      fileFormat: "base64",
      icon: fileIcon,
    });
    app.docRegistry.addModelFactory(new ArchiveModelFactory());
    app.docRegistry.addWidgetFactory(factory);

    app.commands.addCommand(CONTINUE, {
      label: "Continue in a notebook",
      caption: "Open this archive in a new notebook, with your edits and your selection",
      icon: notebookIcon,
      isEnabled: () => tracker.currentWidget !== null,
      execute: ({ id }) => {
        const document = tracker.find((each) => each.id === id) ?? tracker.currentWidget;
        const complain = (error: Error) => showErrorMessage("Could not continue in a notebook", error);
        return document && continueInNotebook(app, document).catch(complain);
      },
    });
    palette?.addItem({ command: CONTINUE, category: "jarlab" });

    factory.widgetCreated.connect((_, document) => {
      document.id ||= `jarlab-explorer-${Math.random().toString(36).slice(2)}`;
      document.title.icon = fileIcon;
      const button = new CommandToolbarButton({
        commands: app.commands,
        id: CONTINUE,
        args: { id: document.id },
      });
      document.toolbar.addItem("continue", button);
      document.context.pathChanged.connect(() => void tracker.save(document));
      void tracker.add(document);
    });
    void restorer?.restore(tracker, {
      command: "docmanager:open",
      args: ({ context }) => ({ path: context.path, factory: FACTORY }),
      name: ({ context }) => context.path,
    });
  },
};

const panel: JupyterFrontEndPlugin<void> = {
  id: "jarlab:panel",
  description: "Shows the open workspaces and the connected agents.",
  autoStart: true,
  optional: [ILayoutRestorer, ICommandPalette],
  activate(app: JupyterFrontEnd, restorer: ILayoutRestorer | null, palette: ICommandPalette | null) {
    const widget = new SidePanel(app);
    app.shell.add(widget, "left", { rank: 700 });
    restorer?.add(widget, widget.id);
    app.commands.addCommand(SHOW_PANEL, {
      label: "Show workspaces and agents",
      execute: () => app.shell.activateById(widget.id),
    });
    palette?.addItem({ command: SHOW_PANEL, category: "jarlab" });
  },
};

const notebook: JupyterFrontEndPlugin<void> = {
  id: "jarlab:notebook",
  description: "Adds the cells that agents and the feed ask for.",
  autoStart: true,
  requires: [INotebookTracker],
  activate(_app: JupyterFrontEnd, notebooks: INotebookTracker) {
    const serve = (panel: NotebookPanel) => {
      serveCells(panel);
      panel.node.addEventListener(RESTRICT_AGENTS, (event) => {
        const kernel = panel.sessionContext.session?.kernel;
        if (kernel) void restrict(kernel.serverSettings, kernel.id, (event as CustomEvent).detail);
      });
    };
    notebooks.forEach(serve);
    notebooks.widgetAdded.connect((_, panel) => serve(panel));
  },
};

document.head.append(h("style", {}, modesStyle + style));

export default [explorer, panel, notebook];
