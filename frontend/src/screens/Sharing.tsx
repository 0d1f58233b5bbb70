import type { Device, Invitation, Setup } from "../link/protocol";
import { ask } from "../link/socket";
import { attempt } from "../store";
import { language, t } from "../text";
import { say } from "../text/explain";
import { Confirm } from "../ui/Confirm";
import { Copyable } from "../ui/Copyable";
import { Problem, useProblem } from "../ui/Problem";
import { Panel, Row } from "./Setting";

function when(time: string): string {
  return new Date(time).toLocaleString(language.value, { dateStyle: "medium", timeStyle: "short" });
}

export function Sharing({ sharing: { url, error, devices, invitation } }: Setup) {
  return (
    <>
      <Panel names={["sharing", "sharingAddress", "sharingHosts"]} />
      <Problem text={error ? say(error) : undefined} />
      {(url || devices.length > 0) && (
        <Panel title={t("Devices")}>
          {devices.map((device) => (
            <DeviceRow key={device.id} {...device} />
          ))}
          {url && <Invite url={url} invitation={invitation} />}
        </Panel>
      )}
    </>
  );
}

function DeviceRow({ id, name, lastSeen, connected, trusted }: Device) {
  const trust = useProblem();
  return (
    <Row label={name} help={connected ? t("Connected now") : t("Last seen {time}", { time: when(lastSeen) })}>
      <label class="trust">
        <input
          type="checkbox"
          checked={trusted}
          aria-label={t("Let {name} fill your saved sign-ins and change flows", { name })}
          onChange={({ currentTarget }) => trust.attempt(ask("trustDevice", { id, trusted: currentTarget.checked }))}
        />
        {t("Sign-ins and flows")}
      </label>
      <Confirm label={t("Revoke…")} confirm={t("Revoke")} run={() => ask("revokeDevice", { id })} />
      <Problem text={trust.problem} />
    </Row>
  );
}

function Invite({ url, invitation }: { url: string; invitation?: Invitation | null }) {
  if (!invitation) {
    return (
      <Row label={t("Pair a device")} help={url}>
        <button type="button" class="primary" onClick={() => attempt(ask("invite", {}))}>
          {t("Show a QR code")}
        </button>
      </Row>
    );
  }
  const { link, qr, expires } = invitation;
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
