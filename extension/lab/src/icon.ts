import { LabIcon } from "@jupyterlab/ui-components";

const jar = (paint: string) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="16" viewBox="0 0 24 24"><path ${paint} fill-rule="evenodd" ` +
  `d="M7 2h10a1 1 0 0 1 1 1v2H6V3a1 1 0 0 1 1-1zM7 6.5h10c0 1.5 3 2 3 5V19a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3` +
  `v-7.5c0-3 3-3.5 3-5zM7.5 12v6h9v-6z"/></svg>`;

export const panelIcon = new LabIcon({
  name: "jarlab:panel",
  svgstr: jar('class="jp-icon3" fill="#616161"'),
});
export const fileIcon = new LabIcon({
  name: "jarlab:file",
  svgstr: jar('class="jp-icon-selectable" fill="#e8710a"'),
});
