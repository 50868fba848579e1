/** jarlab's server extension. It asks kernels over the link, so it gets answers while a cell runs. */
import { URLExt } from "@jupyterlab/coreutils";
import { type Kernel, ServerConnection } from "@jupyterlab/services";
import type { Mode } from "../../src/modes";
import type { Stdio } from "./clients";

export interface Shared {
  id: string;
  /** These three are missing where the kernel is too busy to answer. */
  mode?: Mode;
  agents?: string[];
  workspaces?: { workspaceId: string; name: string; current: boolean }[];
}

export interface NewCell {
  source: string;
  kind: "code" | "markdown";
  agent?: string;
}

export function survey(settings: ServerConnection.ISettings): Promise<{ kernels: Shared[]; stdio: Stdio }> {
  return request(settings, "kernels");
}

/** It leaves a stricter mode as it is: only code in the kernel lifts one. */
export function restrict(settings: ServerConnection.ISettings, kernel: string, mode: Mode): Promise<Shared> {
  return request(settings, "kernels", { kernel, mode });
}

/** Gives no cell where another page was first, or the agent has given up. */
export function claim(
  kernel: Kernel.IKernelConnection,
  offer: string,
  notebook: string,
): Promise<{ cell: NewCell | null }> {
  return request(kernel.serverSettings, "cells", { kernel: kernel.id, offer, notebook });
}

async function request<Answer>(
  settings: ServerConnection.ISettings,
  path: string,
  body?: object,
): Promise<Answer> {
  const url = URLExt.join(settings.baseUrl, "jarlab", path);
  const options = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const response = await ServerConnection.makeRequest(url, options, settings);
  if (!response.ok) throw await ServerConnection.ResponseError.create(response);
  return response.json();
}
