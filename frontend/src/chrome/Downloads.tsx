import { ArrowDownToLine, Copy, Download as DownloadIcon, File, FileX, FolderOpen, X } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { copyText, saveDownload } from "../device";
import { native } from "../link/native";
import type { Download } from "../link/protocol";
import { on, tell } from "../link/socket";
import { attempt, downloadsOpen, notice, state } from "../store";
import { type Phrase, sizeOf, t } from "../text";
import { IconButton } from "../ui/IconButton";
import { boxOf, Popover } from "../ui/Popover";

const failures: Record<Download["failure"], Phrase> = {
  "": "Failed",
  cancelled: "Cancelled",
  tooMany: "Failed: too many downloads at once",
  folder: "Failed: the download folder is full or cannot be written to",
  connection: "Failed: the site stopped sending it",
  closed: "Failed: the browser closed",
};

function toggle(): void {
  downloadsOpen.value = !downloadsOpen.value;
}

function close(): void {
  downloadsOpen.value = false;
}

function hasFailed(download: Download | undefined): download is Download {
  return download?.state === "failed" && download.failure !== "cancelled";
}

/** Tells of each download that fails from now on. */
function announceFailures(): () => void {
  const failedIn = (downloads: Download[] = []) => downloads.filter(hasFailed);
  let known = failedIn(state.value?.downloads);
  return on("state", ({ downloads }) => {
    const news = failedIn(downloads).findLast(({ id }) => !known.some((other) => other.id === id));
    known = failedIn(downloads);
    if (!news || downloadsOpen.value) return;
    const text = t("{name} was not downloaded. {why}", { name: news.name, why: t(failures[news.failure]) });
    notice.value = { text };
  });
}

export function Downloads() {
  useLayoutEffect(announceFailures, []);
  const downloads = state.value?.downloads ?? [];
  if (downloads.length === 0 && !downloadsOpen.value) return null;
  const running = downloads.some((download) => download.state === "downloading");
  return (
    <>
      <IconButton
        key={downloads.at(-1)?.id}
        id="downloads"
        icon={DownloadIcon}
        class={running ? "running" : hasFailed(downloads.at(-1)) ? "failed" : "arrived"}
        label={t("Downloads")}
        aria-expanded={downloadsOpen.value}
        onClick={toggle}
      />
      {downloadsOpen.value && (
        <Popover anchor={boxOf("downloads")} placement="bottom-end" label={t("Downloads")} onClose={close}>
          <div class="downloads">
            <h2>{t("Downloads")}</h2>
            {downloads.length === 0 && <p class="quiet">{t("Files that you or an agent download appear here.")}</p>}
            {downloads.toReversed().map((download) => (
              <Row key={download.id} download={download} />
            ))}
          </div>
        </Popover>
      )}
    </>
  );
}

function Row({ download }: { download: Download }) {
  const { id, name, path, received, total, state, failure } = download;
  const amount = state === "downloading" && total > 0 ? `${sizeOf(received)} / ${sizeOf(total)}` : sizeOf(received);
  return (
    <div class="download">
      {state === "failed" ? <FileX size={20} /> : <File size={20} />}
      <div class="words">
        <span title={path || name}>{name}</span>
        <small>{state === "failed" ? t(failures[failure]) : amount}</small>
        {state === "downloading" && (
          <progress aria-label={name} max={total || 1} value={total ? received : undefined} />
        )}
      </div>
      {state === "downloading" && (
        <IconButton icon={X} label={t("Cancel {name}", { name })} onClick={() => tell("cancelDownload", { id })} />
      )}
      {path && <IconButton icon={Copy} label={t("Copy path")} onClick={() => attempt(copyText(path))} />}
      {path && native() && (
        <IconButton
          icon={FolderOpen}
          label={t("Show in folder")}
          onClick={() => attempt(native()?.ShowInFolder(path))}
        />
      )}
      {path && !native() && (
        <IconButton
          icon={ArrowDownToLine}
          label={t("Save to this device")}
          onClick={() => attempt(saveDownload(download))}
        />
      )}
    </div>
  );
}
