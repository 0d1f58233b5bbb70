// The kinds of element that can be operated, or that name what follows.
import { fieldRoles, widgetRoles } from "../words.generated";

export function withRoles(roles: string): string {
  return roles
    .split(" ")
    .map((role) => `[role~=${role}]`)
    .join(",");
}

export const headings = "h1,h2,h3,h4,h5,h6,[role=heading]";
export const editable = '[contenteditable]:not([contenteditable="false"])';
export const interactive = `a[href],button,input,select,textarea,summary,${editable},${withRoles(`${widgetRoles} ${fieldRoles}`)}`;
/** The controls that take their name from outside themselves. */
export const labelable = `input:not([type=button],[type=submit],[type=reset],[type=image],[type=hidden]),select,textarea,${editable},${withRoles(fieldRoles)}`;
