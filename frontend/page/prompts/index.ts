import { askedPrefix } from "../words.generated";
import { watchPermissions } from "./permissions";

/**
 * Reports each request that makes the browser show a dialog of its own, which blocks all input to the tab. With
 * `unseen` there is no window to show it in, so the request is declined as a person would decline it.
 */
export default function watchPrompts(unseen: boolean): void {
  // Taken before the page's scripts run, so a page that wraps the console sees nothing.
  const report = console.debug.bind(console);
  if (unseen) watchPermissions(report);
  // A passkey that is only offered among a field's suggestions opens nothing.
  const wantsPasskey = (options?: CredentialRequestOptions) =>
    options?.publicKey && options.mediation !== "conditional";
  const requests: [kind: string, owner: string, method: string, opens?: typeof wantsPasskey][] = [
    ["passkey", "CredentialsContainer", "get", wantsPasskey],
    ["passkey", "CredentialsContainer", "create", wantsPasskey],
    ["screen", "MediaDevices", "getDisplayMedia"],
    ["payment", "PaymentRequest", "show"],
    ["device", "Bluetooth", "requestDevice"],
    ["device", "HID", "requestDevice"],
    ["device", "USB", "requestDevice"],
    ["device", "Serial", "requestPort"],
  ];
  for (const [kind, owner, method, opens = () => true] of requests) {
    const methods: Record<string, () => unknown> | undefined = Reflect.get(globalThis, owner)?.prototype;
    const native = methods?.[method];
    if (!methods || !native) continue;
    methods[method] = new Proxy(native, {
      apply(target, self, args) {
        if (!opens(args[0])) return Reflect.apply(target, self, args);
        report(`${askedPrefix} ${kind}`);
        return unseen
          ? Promise.reject(new DOMException("The request was declined.", "NotAllowedError"))
          : Reflect.apply(target, self, args);
      },
    });
  }
}
