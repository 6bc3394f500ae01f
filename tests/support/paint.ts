// What is painted, read from a screenshot.

import type { Page } from "playwright-core";

interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** How light the darkest pixel in an area of the window is, from 0 to 255. */
export async function darkest(page: Page, clip: Area): Promise<number> {
  const shot = await page.screenshot({ clip });
  return page.evaluate(
    async (bytes) => {
      const picture = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const canvas = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
      canvas?.drawImage(picture, 0, 0);
      const pixels = canvas?.getImageData(0, 0, picture.width, picture.height).data ?? [];
      return Math.min(...pixels.filter((_, at) => at % 4 === 0));
    },
    [...shot],
  );
}
