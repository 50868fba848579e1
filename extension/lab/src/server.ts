/** jarlab's server extension. It asks kernels over the link, so it gets answers while a cell runs. */
import { URLExt } from "@jupyterlab/coreutils";
import { ServerConnection } from "@jupyterlab/services";
import type { Mode } from "../../src/modes";
import type { Stdio } from "./clients";

export interface Shared {
  id: string;
  /** These three are missing where the kernel is too busy to answer. */
  mode?: Mode;
  agents?: string[];
  workspaces?: { workspaceId: string; name: string; current: boolean }[];
}

export function survey(settings: ServerConnection.ISettings): Promise<{ kernels: Shared[]; stdio: Stdio }> {
  return request(settings, {});
}

/** It leaves a stricter mode as it is: only code in the kernel lifts one. */
export function restrict(settings: ServerConnection.ISettings, kernel: string, mode: Mode): Promise<Shared> {
  return request(settings, { method: "POST", body: JSON.stringify({ kernel, mode }) });
}

async function request<Answer>(settings: ServerConnection.ISettings, options: RequestInit): Promise<Answer> {
  const url = URLExt.join(settings.baseUrl, "jarlab/kernels");
  const response = await ServerConnection.makeRequest(url, options, settings);
  if (!response.ok) throw await ServerConnection.ResponseError.create(response);
  return response.json();
}
