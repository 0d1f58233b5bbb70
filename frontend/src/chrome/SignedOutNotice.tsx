import { LockKeyhole } from "lucide-preact";
import { ask } from "../link/socket";
import { setup } from "../store";
import { t } from "../text";
import { BusyButton } from "../ui/BusyButton";

/** Says why no site is signed in, while the browser runs without the cookies that the keychain protects. */
export function SignedOutNotice() {
  return (
    <div class="banner settings-file" role="status">
      <LockKeyhole size={20} />
      <div class="words">
        <strong>{t("Your sign-ins are locked away")}</strong>
        <p>
          {t(
            "The system’s keychain was locked when the browser started. Nothing is lost: unlock it, then restart the browser.",
          )}
        </p>
      </div>
      {setup.value && <BusyButton label={t("Restart the browser")} run={() => ask("restartBrowser", {})} />}
    </div>
  );
}
