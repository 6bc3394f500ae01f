// Judges a diagram by how a browser lays it out. It runs in a blank page, so it can use nothing from outside.

/** Says what is wrong with each label of `svg` that can't be read. */
export function illegible(svg: string): string[] {
  const parsed = new DOMParser().parseFromString(svg, "image/svg+xml");
  if (parsed.querySelector("parsererror")) return ["it is not well-formed"];
  document.body.replaceChildren(parsed.documentElement);
  const root = document.querySelector("svg") as SVGSVGElement;
  const view = root.viewBox.baseVal;
  const shapes = [...root.querySelectorAll<SVGGeometryElement>("rect, path")].filter(
    (shape) => getComputedStyle(shape).fill !== "none",
  );

  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  function luminance(layers: string[]): number {
    if (!canvas) return Number.NaN;
    for (const colour of layers) {
      canvas.fillStyle = colour;
      canvas.fillRect(0, 0, 1, 1);
    }
    const linear = (it: number) => (it <= 10 ? it / 3294 : ((it / 255 + 0.055) / 1.055) ** 2.4);
    const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map(linear);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  }

  // A font's own height says little about its ink, so a label's is taken from its baseline.
  const labels = [...root.querySelectorAll("text")].map((text) => {
    const [{ x, width }, baseline] = [text.getBBox(), text.y.baseVal[0].value];
    return { text, box: new DOMRect(x + 1, baseline - 11, width - 2, 13) };
  });
  return labels.flatMap(({ text, box }) => {
    const corners = [box.left, box.right].flatMap((x) =>
      [box.top, box.bottom].map((y) => new DOMPoint(x, y)),
    );
    const under = shapes.filter((shape) => corners.some((it) => shape.isPointInFill(it)));
    const behind = [
      getComputedStyle(root).backgroundColor,
      ...under.map((shape) => getComputedStyle(shape).fill),
    ];
    const [paper, ink] = [luminance(behind), luminance([getComputedStyle(text).fill])];
    const meets = ({ box: other }: { box: DOMRect }) =>
      other.left < box.right &&
      box.left < other.right &&
      other.top < box.bottom &&
      box.top < other.bottom;
    const isPlated = under.at(-1)?.matches(".plate");
    const boxes = under.filter((shape) => !isPlated && shape.matches(".node, .note"));
    const faults = [
      Math.max(paper / ink, ink / paper) < 4.5 && "lacks contrast",
      labels.filter(meets).length > 1 && "meets another",
      boxes.some((shape) => !corners.every((it) => shape.isPointInFill(it))) && "leaves its box",
      (box.left < view.x || box.right > view.x + view.width) && "is cut off",
    ];
    return faults.filter(Boolean).map((fault) => `"${text.textContent}" ${fault}`);
  });
}
