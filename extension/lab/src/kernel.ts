import type { Kernel, KernelMessage } from "@jupyterlab/services";

/** Run Python out of the notebook's sight, and give what it printed. Its exception is thrown here. */
export async function run(kernel: Kernel.IKernelConnection, code: string): Promise<string> {
  const future = kernel.requestExecute({ code, silent: true, store_history: false, stop_on_error: false });
  let printed = "";
  future.onIOPub = (message) => {
    const { name, text } = (message as KernelMessage.IStreamMsg).content;
    if (message.header.msg_type === "stream" && name === "stdout") printed += text;
  };
  const { content } = await future.done;
  if (content.status === "error") throw new Error(content.evalue || content.ename);
  if (content.status !== "ok") throw new Error("The kernel did not run the request.");
  return printed;
}

/** A JSON string is a Python one too. */
export const literal = (text: string): string => JSON.stringify(text);
