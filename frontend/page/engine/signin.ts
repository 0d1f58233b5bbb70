// Finds sign-in forms, fills them with saved secrets, and reports what is typed into them.
import { send } from "../send";
import { conceal, concealField } from "./conceal";
import { labelText } from "./labels";
import { isPassword } from "./secrets";
import { shownText } from "./shown";
import { activeElement, closest, isVisible, lineage, nextFrame, selectAll } from "./tree";

type Part = "username" | "password" | "code";

const userWords = /user|e-?mail|login|account|identifier|用户|账号|帐号|邮箱/i;
const codeWords =
  /one-time-code|\bt?otp|t?otp\b|2fa|mfa|two.?factor|passcode|(verif|authenticat|security|digit).{0,12}code|验证码/i;
const signInWords = /sign.?(in|on)|log.?(in|on)|auth|登录/i;
const verifyWords = /verif|authenticat|two.?(step|factor)|2fa|mfa|sign.?in|log.?in/i;
const widestBox = 90;

function isLine(node: unknown): node is HTMLInputElement {
  return node instanceof HTMLInputElement && /^(text|email|tel|number|password)$/.test(node.type);
}

function wordsOf(input: HTMLInputElement): string {
  return [input.getAttribute("autocomplete"), input.name, input.id, input.placeholder, labelText(input)].join(" ");
}

function isBox(input: HTMLInputElement): boolean {
  return input.maxLength > 0 ? input.maxLength <= 4 : input.offsetWidth <= widestBox;
}

/** The boxes that a code is split over, or the field alone. */
function boxesWith(input: HTMLInputElement): HTMLInputElement[] {
  let boxes = [input];
  for (const holder of isBox(input) ? [...lineage(input)].slice(1, 5) : []) {
    const fields = [...holder.querySelectorAll("input")].filter((other) => isLine(other) && isVisible(other));
    if (!fields.every(isBox) || fields.length > 10) break;
    if (fields.length > boxes.length) boxes = fields;
  }
  return boxes;
}

/** The fields of the sign-in form that is shown, which may be one step of several. */
export function signInForm(): { origin: string } & Record<Part, HTMLInputElement | null> {
  const fields = selectAll("input").filter((input) => isLine(input) && isVisible(input)) as HTMLInputElement[];
  // "Code" alone may be a coupon's or a postal one, so the page must say that it verifies someone.
  const isPlainCode = (input: HTMLInputElement) =>
    fields.length === 1 &&
    /\bcode\b/i.test(wordsOf(input)) &&
    !/promo|coupon|discount|voucher|gift|post|zip/i.test(wordsOf(input)) &&
    verifyWords.test(`${location.pathname} ${document.title} ${shownText(input.form ?? document.body)}`);
  const code = fields.find(
    (input) => codeWords.test(wordsOf(input)) || boxesWith(input).length >= 6 || isPlainCode(input),
  );
  const codeBoxes = code ? boxesWith(code) : [];
  const others = fields.filter((input) => !codeBoxes.includes(input));
  const passwords = others.filter(isPassword);
  // If there are several, those that ask for a new password are not for signing in.
  const password =
    passwords.length === 1 ? passwords[0] : passwords.find((input) => !/new|confirm|re.?type/i.test(wordsOf(input)));
  const asksWho = (input: HTMLInputElement) =>
    /username/.test(input.autocomplete) ||
    (userWords.test(`${input.type} ${wordsOf(input)}`) && signInWords.test(`${location.href} ${document.title}`));
  const username = password
    ? others.slice(0, others.indexOf(password)).findLast((input) => input.form === password.form && !isPassword(input))
    : others.find((input) => !isPassword(input) && asksWho(input));
  return { origin, username: username ?? null, password: password ?? null, code: code ?? null };
}

function fits(field: Node, part: Part): field is HTMLInputElement {
  return isLine(field) && (part === "code" || (field.type === "password") === (part === "password"));
}

/** Where a secret would go. The origin is the document's own, which a sandbox makes "null". */
export function secretTarget(field: Node, part: Part): { origin: string; secure: boolean; fits: boolean } {
  return { origin, secure: isSecureContext, fits: fits(field, part) };
}

// Keys would go to whichever frame has the focus when they arrive. This command cannot leave the document.
function insert(field: HTMLInputElement, part: Part, text: string): boolean {
  const key = (type: string) =>
    field.dispatchEvent(new KeyboardEvent(type, { key: "Unidentified", bubbles: true, composed: true }));
  field.focus({ preventScroll: true });
  key("keydown");
  field.select();
  // The page's listeners have run by now, and may have changed anything.
  if (activeElement() !== field || !fits(field, part) || !document.execCommand("insertText", false, text)) return false;
  if (part !== "username") concealField(field);
  key("keyup");
  field.dispatchEvent(new Event("change", { bubbles: true }));
  return true;
}

/** Replaces a field's value with a secret, if this document belongs to the site. */
export async function fillSecret(
  field: Node,
  part: Part,
  site: string,
  secret: string,
): Promise<"filled" | "refused" | "tooLong" | "partly"> {
  if (origin !== site || !isSecureContext || !fits(field, part)) return "refused";
  const group = part === "code" ? boxesWith(field) : [field];
  const boxes = secret.length % group.length === 0 ? group : [field];
  const size = secret.length / boxes.length;
  if (boxes.some((box) => box.maxLength >= 0 && box.maxLength < size)) return "tooLong";
  if (part !== "username") conceal(secret);
  for (const [index, box] of boxes.entries()) {
    // A page may enable the next box only when it draws.
    if (index > 0) await nextFrame();
    if (!insert(box, part, secret.slice(index * size, (index + 1) * size))) return index > 0 ? "partly" : "refused";
  }
  return "filled";
}

/** The combined value of a code's boxes. */
export function codeIn(field: Node): string {
  const values = isLine(field) ? boxesWith(field).map((box) => box.value) : [];
  return values.join("").replace(/[\s-]/g, "");
}

/** Sends Go a sign-in form's values when it is submitted, so that Pillion can offer to save them. */
export function watchSignIns(): void {
  let typed = false;
  const onSend = (event: Event) => {
    const [target] = event.composedPath();
    const sends =
      event instanceof KeyboardEvent
        ? event.key === "Enter"
        : event.type === "submit" ||
          (target instanceof Node && closest(target, "button,a,input[type=submit],[role=button]"));
    if (!typed || !event.isTrusted || !sends || typeof pillionSend !== "function") return;
    const { username, password } = signInForm();
    typed = Boolean(username?.value || password?.value);
    if (typed) {
      send({ signIn: { origin, username: username?.value ?? "", password: password?.value ?? "" } });
    }
  };
  addEventListener("input", (event) => (typed ||= isLine(event.composedPath()[0])), true);
  for (const type of ["keydown", "click", "submit"]) addEventListener(type, onSend, true);
}
