import type { Popup } from "../link/protocol";

export interface PickerProps {
  popup: Popup;
  /** Gives the page a value and leaves the picker open. */
  set(value: string): void;
  close(): void;
}
