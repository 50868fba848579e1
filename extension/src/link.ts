import type { Channel } from "./channel";

/** What every drawing has. jarlab/viewers/session.py describes the messages. */
export interface Drawing<Row = never> extends Rows<Row> {
  total: number;
  focus: number;
  jump: number;
}

export interface Rows<Row> {
  version: number;
  start: number;
  rows: Row[];
}

export interface PaneMessage {
  pane: string;
  busy?: string;
  error?: string;
  drawing?: unknown;
}

interface Message extends Partial<Omit<PaneMessage, "busy">> {
  busy?: Record<string, string>;
  reply?: string;
  result?: unknown;
  gone?: string;
}

interface Listener {
  onPane(message: PaneMessage): void;
  onGone(reason: string): void;
  onWaiting(waiting: boolean): void;
}

const KERNEL_GONE = "The kernel behind this viewer is gone. Open the viewer again to go on.";
const PATIENCE_MS = 4000;

/** Requests and their replies. Several views of one widget hear each other's replies, so ids are random. */
export class Link {
  private pending = new Map<string, (message: Message) => void>();
  private timer = 0;
  private stop: () => void;

  constructor(
    private channel: Channel,
    private listener: Listener,
  ) {
    this.stop = channel.listen(
      (message) => this.receive(message as Message),
      () => this.end(KERNEL_GONE),
    );
  }

  ask<Result>(pane: string, action: string, args: object = {}): Promise<Result> {
    return new Promise((resolve, reject) => {
      const id = Math.random().toString(36).slice(2);
      this.pending.set(id, ({ error, result }) =>
        error ? reject(new Error(error)) : resolve(result as Result),
      );
      this.timer ||= setTimeout(() => this.listener.onWaiting(true), PATIENCE_MS);
      try {
        this.channel.send({ id, pane, action, arguments: args });
      } catch {
        this.end(KERNEL_GONE);
      }
    });
  }

  close(): void {
    this.ask("frame", "detach");
    this.stop();
    this.stopWaiting();
  }

  private receive(message: Message): void {
    for (const [pane, busy] of Object.entries(message.busy ?? {})) this.listener.onPane({ pane, busy });
    if (message.gone) this.end(message.gone);
    else if (message.pane) this.listener.onPane(message as PaneMessage);
    else if (message.reply) {
      this.pending.get(message.reply)?.(message);
      this.pending.delete(message.reply);
      if (!this.pending.size) this.stopWaiting();
    }
  }

  private end(reason: string): void {
    this.stopWaiting();
    this.listener.onGone(reason);
  }

  private stopWaiting(): void {
    clearTimeout(this.timer);
    this.timer = 0;
    this.listener.onWaiting(false);
  }
}
