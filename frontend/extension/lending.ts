// Asks the person, in a window of the extension's own, before any cookie leaves the browser.
import type { Loan } from "./protocol";

const refused: Loan = { agreed: false, cookies: [] };

let asking: { windowId?: number; answer(loan: Loan): void } | undefined;

export function watchLending(): void {
  chrome.runtime.onMessage.addListener((loan: Loan, { tab }) => {
    if (tab && tab.windowId === asking?.windowId) asking.answer(loan);
  });
  chrome.windows.onRemoved.addListener((windowId) => {
    if (windowId === asking?.windowId) asking.answer(refused);
  });
}

export async function lendCookies(sites: string[]): Promise<Loan> {
  endLending();
  const question: typeof asking = { answer() {} };
  const answered = new Promise<Loan>((resolve) => {
    question.answer = resolve;
  });
  asking = question;
  const url = `consent.html?${new URLSearchParams(sites.map((site) => ["site", site]))}`;
  question.windowId = (await chrome.windows.create({ url, type: "popup", focused: true, width: 380, height: 340 }))?.id;
  const loan = await answered;
  // The permission is asked for again the next time.
  await chrome.permissions.remove({ permissions: ["cookies"] });
  await chrome.windows.remove(question.windowId ?? -1).catch(() => undefined); // The person may have closed it.
  return loan;
}

export function endLending(): void {
  asking?.answer(refused);
  asking = undefined;
}
