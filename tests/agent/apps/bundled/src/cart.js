import rates from "./rates.json";

export function total(items) {
  let sum = 0;
  for (const item of items) {
    sum += item.price * rates[item.country].vat; /* thrown */
  }
  return sum;
}
