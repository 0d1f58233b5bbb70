// Requests that a viewer can show to the person, where the browser has no window to ask in.
import { permissionPrefix } from "../words.generated";

type Methods = Record<string, (...args: unknown[]) => unknown> | undefined;
type Call = (native: () => unknown, args: unknown[]) => unknown;

function wrap(methods: Methods, method: string, call: Call): void {
  const native = methods?.[method];
  if (!methods || !native) return;
  methods[method] = new Proxy(native, {
    apply: (target, self, args) => call(() => Reflect.apply(target, self, args), args),
  });
}

export function watchPermissions(report: (text: string) => void): void {
  const methodsOf = (owner: string): Methods => Reflect.get(globalThis, owner)?.prototype;
  const query = navigator.permissions?.query.bind(navigator.permissions);

  /** Waits until the person has answered, or Go has found that there is nobody to ask. */
  const ask = async (kind: string, name: string): Promise<string> => {
    const status = await query?.({ name: name as PermissionName }).catch(() => undefined);
    // A frame that its parent does not allow to ask is always denied.
    if (!isSecureContext || status?.state === "granted" || (status?.state === "denied" && top !== self)) return "";
    const ticket = Math.random().toString(36).slice(2);
    return new Promise((resolve) => {
      addEventListener(ticket, (event) => resolve((event as CustomEvent<string>).detail), { once: true });
      report(`${permissionPrefix} ${kind} ${ticket}`);
    });
  };

  wrap(globalThis.Notification as unknown as Methods, "requestPermission", (native) =>
    ask("notifications", "notifications").then(native),
  );
  wrap(methodsOf("Clipboard"), "readText", async (native) => (await ask("clipboard", "clipboard-read")) || native());
  wrap(methodsOf("Clipboard"), "read", async (native) => {
    const text = await ask("clipboard", "clipboard-read");
    return text ? [new ClipboardItem({ "text/plain": new Blob([text], { type: "text/plain" }) })] : native();
  });

  const geolocation = methodsOf("Geolocation");
  wrap(geolocation, "getCurrentPosition", (native) => void ask("location", "geolocation").then(native));
  // A watch needs its number at once, and gets the browser's own when it starts.
  const watches = new Map<unknown, unknown>();
  let lastWatch = 0;
  wrap(geolocation, "watchPosition", (native) => {
    const id = ++lastWatch;
    watches.set(id, 0);
    void ask("location", "geolocation").then(() => watches.has(id) && watches.set(id, native()));
    return id;
  });
  wrap(geolocation, "clearWatch", (native, args) => {
    const [id] = args;
    args[0] = watches.get(id) ?? 0;
    watches.delete(id);
    return native();
  });

  wrap(globalThis as unknown as Methods, "print", () => report(`${permissionPrefix} print`));
  // The PDF view's own button would crash it, since there is no print dialog.
  if (location.protocol !== "chrome-extension:") return;
  const printInstead = (event: Event) => {
    if (!event.composedPath().some((node) => node instanceof Element && node.id === "print")) return;
    event.stopImmediatePropagation();
    report(`${permissionPrefix} print`);
  };
  addEventListener("click", printInstead, true);
}
