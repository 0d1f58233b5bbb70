import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Invitation, Setup } from "../link/protocol";
import { ask } from "../link/socket";
import { attempt } from "../store";
import { language, t } from "../text";
import { say } from "../text/explain";
import { Confirm } from "../ui/Confirm";
import { Copyable } from "../ui/Copyable";
import { Problem } from "../ui/Problem";
import { Panel, Row } from "./Setting";

function when(time: string): string {
  return new Date(time).toLocaleString(language.value, { dateStyle: "medium", timeStyle: "short" });
}

export function Sharing({ sharing: { url, error, devices } }: Setup) {
  return (
    <>
      <Panel names={["sharing", "sharingAddress", "sharingHosts"]} />
      <Problem text={error ? say(error) : undefined} />
      {(url || devices.length > 0) && (
        <Panel title={t("Devices")}>
          {devices.map(({ id, name, lastSeen, connected, trusted }) => (
            <Row
              key={id}
              label={name}
              help={connected ? t("Connected now") : t("Last seen {time}", { time: when(lastSeen) })}
            >
              <label class="trust">
                <input
                  type="checkbox"
                  checked={trusted}
                  aria-label={t("Let {name} fill your saved sign-ins and change flows", { name })}
                  onChange={({ currentTarget }) => attempt(ask("trustDevice", { id, trusted: currentTarget.checked }))}
                />
                {t("Sign-ins and flows")}
              </label>
              <Confirm label={t("Revoke…")} confirm={t("Revoke")} run={() => ask("revokeDevice", { id })} />
            </Row>
          ))}
          {/* A code works once, so it goes when a device has paired. */}
          {url && <Invite key={`${url} ${devices.length}`} url={url} />}
        </Panel>
      )}
    </>
  );
}

function Invite({ url }: { url: string }) {
  const invitation = useSignal<Invitation | undefined>();
  const invite = async () => {
    invitation.value = await ask("invite", {});
  };
  useEffect(() => {
    if (!invitation.value) return;
    const expire = () => {
      invitation.value = undefined;
    };
    const timer = setTimeout(expire, Date.parse(invitation.value.expires) - Date.now());
    return () => clearTimeout(timer);
  }, [invitation.value]);

  if (!invitation.value) {
    return (
      <Row label={t("Pair a device")} help={url}>
        <button type="button" class="primary" onClick={() => attempt(invite())}>
          {t("Show a QR code")}
        </button>
      </Row>
    );
  }
  const { link, qr, expires } = invitation.value;
  return (
    <div class="row invite">
      <img src={`data:image/png;base64,${qr}`} alt={t("QR code of the pairing link")} width={200} height={200} />
      <div class="words">
        <p>
          {t("Scan this with the device, or open the link there. It works once, until {time}.", {
            time: when(expires),
          })}
        </p>
        <Copyable text={link} />
        <small>{t("The device will warn about the certificate, because Pillion made it itself.")}</small>
      </div>
    </div>
  );
}
