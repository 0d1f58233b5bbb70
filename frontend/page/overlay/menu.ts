import { selectedText } from "./clipboard";
import { linkAt } from "./hover";
import { closest, listen, replaceDefault, reportPopup, takesText, visibleBox } from "./listen";
import { rememberImage } from "./resources";

export function watchMenu(): void {
  listen("contextmenu", (event, target) => {
    const link = linkAt(event);
    const image = closest<HTMLImageElement>(event, "img")?.currentSrc ?? "";
    replaceDefault(event, () => {
      rememberImage(image);
      reportPopup({
        kind: "menu",
        box: visibleBox({ x: event.clientX, y: event.clientY, width: 0, height: 0 }),
        link,
        image: image !== "",
        editable: takesText(target),
        selected: selectedText() !== "",
        pdf: target.matches('embed[type="application/x-google-chrome-pdf"]'),
      });
    });
  });
}
