// Starts one application until Ctrl+C, run by build/apps.
import { APPLICATIONS } from "./all.ts";

const [, chosen] = Object.entries(APPLICATIONS).find(([name]) => name === process.argv[2]) ?? [];
if (!chosen) {
  console.error(`usage: build/apps [${Object.keys(APPLICATIONS).join("|")}]`);
  process.exit(2);
}

const app = chosen.create();
const interrupted = new Promise((resolve) => process.on("SIGINT", resolve).on("SIGTERM", resolve));
try {
  await app.start();
  const { user, password } = app.credentials;
  console.log(`address:  ${app.url()}\nuser:     ${user}\npassword: ${password}\nfolder:   ${app.folder}`);
  await interrupted;
} finally {
  await app.stop();
}
