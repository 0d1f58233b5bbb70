import { once } from "node:events";
import { type AddressInfo, createServer, type Server } from "node:net";
import { Pillion } from "../harness/pillion.ts";

/** A Pillion whose browser reaches only one origin. All else goes to a proxy that hangs up. */
export function fencedPillion(address: string): Promise<Pillion> {
  const { protocol, hostname, port } = new URL(address);
  const proxy = createServer((socket) => socket.destroy());
  return pillionBehind(proxy, `${hostname}:${port || (protocol === "https:" ? 443 : 80)}`);
}

/** Starts a proxy, and a Pillion whose browser sends it all that is not for the `direct` hosts. */
export async function pillionBehind(proxy: Server, ...direct: string[]): Promise<Pillion> {
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const pillion = new Pillion();
  pillion.onStop(() => proxy.close());
  // Without <-loopback>, every port of this machine would bypass the proxy.
  const bypass = ["<-loopback>", ...direct].join(";");
  const settings = {
    proxy: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
    chromiumArgs: [`--proxy-bypass-list=${bypass}`],
  };
  return pillion.start({ settings, kind: "own" }).catch(async (error) => {
    await pillion.stop();
    throw error;
  });
}
