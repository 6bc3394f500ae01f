// Judges a page by what is painted. It runs in the browser, so it can use nothing from outside.

/** Says what is wrong with each of `words` that can't be read once it has been scrolled to. */
export function unreadable(words: string[]): string[] {
  const main = document.querySelector("main") as HTMLElement;
  const article = document.querySelector("article") as HTMLElement;

  // A word may be cut by colours or by a place to wrap, so it is found in all the text at once.
  const nodes: { node: Text; start: number }[] = [];
  let text = "";
  const walker = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    nodes.push({ node: walker.currentNode as Text, start: text.length });
    text += (walker.currentNode as Text).data;
  }
  function letter(at: number): Range {
    const { node, start } = nodes.findLast((it) => it.start <= at && it.node.length) ?? nodes[0];
    const range = new Range();
    range.setStart(node, at - start);
    range.setEnd(node, at - start + 1);
    return range;
  }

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
  function ancestors(element: Element | null): Element[] {
    return element ? [element, ...ancestors(element.parentElement)] : [];
  }

  /** Only in the ways that a person can scroll. */
  function scrollTo(range: Range, around: Element[]): void {
    for (const scroller of around) {
      const { overflowX, overflowY } = getComputedStyle(scroller);
      const [from, to] = [scroller.getBoundingClientRect(), range.getBoundingClientRect()];
      if (overflowX === "auto") scroller.scrollLeft += to.x - from.x - from.width / 2;
      if (overflowY === "auto") scroller.scrollTop += to.y - from.y - from.height / 2;
    }
  }

  function fault(range: Range): string | undefined {
    const holder = range.startContainer.parentElement as Element;
    const around = ancestors(holder);
    scrollTo(range, around);
    const box = [...range.getClientRects()].find((it) => it.width > 0);
    const style = getComputedStyle(holder);
    if (!box || parseFloat(style.fontSize) < 11) return `is too small: ${style.fontSize}`;
    for (const share of [0.3, 0.7]) {
      const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height * share);
      if (top !== holder) return `is under <${top?.localName} class="${top?.className}">`;
    }
    const behind = around.map((it) => getComputedStyle(it).backgroundColor).reverse();
    const [paper, ink] = [luminance(behind), luminance([...behind, style.color])];
    const contrast = Math.max(paper / ink, ink / paper);
    return contrast >= 4.5 ? undefined : `has a contrast of ${contrast.toFixed(2)}`;
  }

  const faults: string[] = [];
  let lastTop = 0;
  for (const word of words) {
    const start = text.indexOf(word);
    if (start < 0) {
      faults.push(`${word} is missing`);
      continue;
    }
    const letters = [...word].map((_, index) => letter(start + index));
    const found = letters.map(fault).find(Boolean);
    const tops = letters.map((it) => Math.round(it.getBoundingClientRect().y + main.scrollTop));
    // Other cells and pictures can stand between two words, but never screens of nothing.
    const hasFiller = article.querySelector(
      "table, img, [data-lines] [data-lines] [data-lines] ul",
    );
    if (found) faults.push(`${word} ${found}`);
    else if (new Set(tops).size > 2) faults.push(`${word} is squeezed`);
    else if (!hasFiller && tops[0] - lastTop > 450) faults.push(`${word} is pushed down`);
    lastTop = tops[0];
  }
  if (main.scrollWidth > main.clientWidth) faults.push("the whole message scrolls sideways");
  return faults;
}
