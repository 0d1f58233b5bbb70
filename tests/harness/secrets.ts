import { createHmac } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import type { Agent } from "./agent.ts";
import type { Pillion } from "./pillion.ts";

export interface SignIn {
  site: string;
  username?: string;
  password: string;
  totp?: string;
  ask?: boolean;
}

/** Saves a sign-in as the person does in a terminal. */
export async function saveSignIn(pillion: Pillion, name: string, signIn: SignIn): Promise<void> {
  const { site, username = "", password, totp = "", ask } = signIn;
  const args = ["secret", "add", name, "--site", site, "--username", username, ...(ask ? ["--ask"] : [])];
  const { code, stderr } = await pillion.run(args, { input: `${password}\n${totp}\n` });
  if (code !== 0) throw new Error(`pillion secret add exited with ${code}:\n${stderr}`);
}

/** The six-digit code of a base32 key, some periods from now, worked out apart from Pillion. */
export function codeOf(key: string, periods = 0): string {
  const bits = [...key].map((letter) =>
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".indexOf(letter).toString(2).padStart(5, "0"),
  );
  const bytes = (bits.join("").match(/.{8}/g) ?? []).map((byte) => Number.parseInt(byte, 2));
  const counter = Buffer.alloc(8);
  counter.writeBigInt64BE(BigInt(Math.floor(Date.now() / 30_000) + periods));
  const digest = createHmac("sha1", Buffer.from(bytes)).update(counter).digest();
  return String((digest.readUInt32BE(digest.readUInt8(19) & 15) & 0x7fffffff) % 1_000_000).padStart(6, "0");
}

/** A secret as it stands, and as addresses, forms, JSON and base64 at any offset spell it. */
export function spellings(secret: string): string[] {
  const inBase64 = [0, 1, 2].map((lead) =>
    Buffer.from("x".repeat(lead) + secret)
      .toString("base64")
      .slice(lead * 2, -4),
  );
  const inForm = String(new URLSearchParams({ v: secret })).slice(2);
  const escaped = [encodeURIComponent(secret), inForm, JSON.stringify(secret).slice(1, -1)];
  return [secret, ...escaped, ...inBase64.filter((text) => text.length >= 8)];
}

/** Keeps all that an agent receives from now on. */
export function overhear(agent: Agent): string[] {
  const heard: string[] = [];
  const call = agent.call.bind(agent);
  agent.call = async (...args) => {
    const reply = await call(...args);
    heard.push(reply.text);
    return reply;
  };
  return heard;
}

/** A running browser removes files as it goes. */
function contentOf(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    if (existsSync(file)) throw error;
    return Buffer.alloc(0);
  }
}

/** The files below a folder that spell any of the secrets, in UTF-8 or UTF-16. */
export function filesWith(folder: string, secrets: string[]): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .filter((path) => {
      const content = contentOf(join(folder, path));
      return secrets.flatMap(spellings).some((text) => content.includes(text) || content.includes(text, 0, "utf16le"));
    });
}
