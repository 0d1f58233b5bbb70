import { total } from "./cart.js";

globalThis.checkOut = (country) => {
  document.title = total([{ price: 4, country }]); /* caller */
};

// A second use keeps a minifier from inlining it.
globalThis.total = total;
