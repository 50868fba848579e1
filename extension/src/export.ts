import { button, h, svg } from "./dom";

const STYLES =
  `fill fill-opacity stroke stroke-width stroke-dasharray font-family font-size font-weight font-style
text-anchor`.split(/\s/);
const MOST_PIXELS = 60e6;

/** The whole picture by itself, with the theme's colours written into it. */
function standalone(picture: SVGGElement, background: string): SVGSVGElement {
  const cursor = picture.querySelector(".cursor");
  cursor?.classList.remove("cursor");
  const copy = picture.cloneNode(true) as SVGGElement;
  const copies = copy.querySelectorAll("*");
  picture.querySelectorAll("*").forEach((element, at) => {
    const style = getComputedStyle(element);
    if (!element.matches("rect, path, text")) return;
    for (const name of STYLES) copies[at]?.setAttribute(name, style.getPropertyValue(name));
  });
  cursor?.classList.add("cursor");
  copy.removeAttribute("transform");
  const box = picture.getBBox();
  const [x, y, width, height] = [
    box.x - 10,
    box.y - 10,
    Math.ceil(box.width) + 20,
    Math.ceil(box.height) + 20,
  ];
  const ground = svg("rect", { x, y, width, height, fill: background });
  return svg("svg", { width, height, viewBox: `${x} ${y} ${width} ${height}` }, ground, copy);
}

async function asPng(text: string): Promise<Blob | null> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(text)}`;
  await image.decode();
  const scale = Math.min(2, Math.sqrt(MOST_PIXELS / (image.width * image.height)));
  const canvas = h("canvas", {
    width: Math.ceil(image.width * scale),
    height: Math.ceil(image.height * scale),
  });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

export function exportButtons(picture: SVGGElement, themed: HTMLElement, name: string): HTMLElement[] {
  const save = async (format: string) => {
    const whole = standalone(picture, getComputedStyle(themed).backgroundColor);
    // XML allows no control characters, which an obfuscated name may hold.
    const text = new XMLSerializer().serializeToString(whole).replace(/\p{Cc}/gu, "\ufffd");
    const blob = format === "svg" ? new Blob([text], { type: "image/svg+xml" }) : await asPng(text);
    if (!blob) return;
    const href = URL.createObjectURL(blob);
    h("a", { href, download: `${name}.${format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  return ["SVG", "PNG"].map((format) =>
    button(format, () => save(format.toLowerCase()), `Save as ${format}`),
  );
}
