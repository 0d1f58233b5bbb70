import { useSignal } from "@preact/signals";
import { Search } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { focusPage, navigate, zoom } from "../actions";
import { turns } from "../link/socket";
import { SiteMenu } from "../sites/SiteMenu";
import { attempt, phone, tab, touching } from "../store";
import { hostOf, t } from "../text";
import { submitted } from "../ui/form";
import { PlaceBadge } from "./Places";
import { Suggestions, useSuggestions } from "./Suggestions";

export function AddressBar() {
  const current = tab.value;
  /** What the person has typed, which no navigation may overwrite. */
  const draft = useSignal<string | undefined>();
  /** What they have submitted, until Pillion reports the address that it is loading. */
  const sent = useSignal("");
  const focused = useSignal(false);
  const field = useRef<HTMLInputElement>(null);
  const loading = sent.value || current?.typed;
  const address = loading || (!current || current.url === "about:blank" ? "" : current.url);
  const { visits, active, move } = useSuggestions(focused.value ? draft.value : undefined);

  // Half-typed text was meant for the tab that the person has left. It stays when an agent moves the view.
  // A subscription runs at once, before the next key.
  useLayoutEffect(
    () =>
      turns.subscribe(() => {
        draft.value = undefined;
      }),
    [],
  );
  useLayoutEffect(() => {
    if (document.activeElement !== field.current) draft.value = undefined;
    else if (draft.value === undefined) field.current?.select();
  }, [current?.id, address, turns.value, focused.value && phone.value]);

  const leave = () => {
    draft.value = undefined;
    move(0);
    if (touching.value) field.current?.blur();
    else focusPage();
  };
  const open = (input: string) => {
    sent.value = input;
    attempt(
      navigate(input).finally(() => {
        if (sent.value === input) sent.value = "";
      }),
    );
    leave();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.isComposing) return;
    if (event.key === "Escape") leave();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    move(step);
  };
  const noteFocus = (has: boolean) => () => {
    focused.value = has;
  };
  // A phone has room for little, and the host is what tells one site from another.
  const hostOnly = phone.value && !focused.value && draft.value === undefined;

  return (
    <form class="address" onSubmit={submitted((value) => open(value("address")))}>
      {address && current && !loading && draft.value === undefined ? <SiteMenu tab={current} /> : <Search size={15} />}
      <input
        ref={field}
        id="address"
        name="address"
        class={hostOnly && URL.canParse(address) && hostOf(address) !== address ? "host" : ""}
        role="combobox"
        aria-label={t("Address and search bar")}
        aria-autocomplete="list"
        aria-expanded={visits.length > 0}
        aria-controls="suggestions"
        aria-activedescendant={visits[active] && `suggestion-${active}`}
        placeholder={t("Search or type an address")}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        enterkeyhint="go"
        value={visits[active]?.url ?? draft.value ?? (hostOnly ? hostOf(address) : address)}
        onInput={({ currentTarget }) => {
          draft.value = currentTarget.value;
          move(0);
        }}
        onMouseDown={(event) => {
          if (document.activeElement === event.currentTarget) return;
          event.preventDefault();
          event.currentTarget.focus();
          event.currentTarget.select();
        }}
        onFocus={noteFocus(true)}
        onBlur={noteFocus(false)}
        onKeyDown={onKeyDown}
      />
      {visits.length > 0 && <Suggestions visits={visits} active={active} choose={open} />}
      {current?.browser && <span class="chip">{current.browser}</span>}
      {current?.context && <PlaceBadge tab={{ ...current, browser: "" }} />}
      {current && current.zoom !== 1 && (
        <button type="button" class="chip" title={t("Reset zoom")} onClick={() => zoom(0)}>
          {Math.round(current.zoom * 100)}%
        </button>
      )}
    </form>
  );
}
