import { decode } from "jpeg-js";

/** A pixel's red, green and blue, each rounded to 0 or 1: "100" is red. */
export function colourAt(jpeg: Buffer, x: number, y: number): string {
  const { data, width } = decode(jpeg);
  const [red = 0, green = 0, blue = 0] = data.subarray((y * width + x) * 4);
  return [red, green, blue].map((part) => Math.round(part / 255)).join("");
}
