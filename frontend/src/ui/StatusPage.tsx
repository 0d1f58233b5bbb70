import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";

/** A page of the viewer's own. Without an icon it shows a spinner. */
export function StatusPage({
  icon: Icon,
  title,
  children,
}: {
  icon?: LucideIcon;
  title: string;
  children?: ComponentChildren;
}) {
  return (
    <div class="screen">
      <div class="status">
        {Icon ? <Icon size={40} strokeWidth={1.5} /> : <span class="spinner large" />}
        <h2>{title}</h2>
        {children}
      </div>
    </div>
  );
}
