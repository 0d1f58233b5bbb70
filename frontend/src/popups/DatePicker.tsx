import { useSignal } from "@preact/signals";
import { ChevronLeft, ChevronRight, ChevronsLeft, ChevronsRight } from "lucide-preact";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { language, type Phrase, t } from "../text";
import { IconButton } from "../ui/IconButton";
import { addDays, addMonths, format, monthGrid, parse, today, two } from "./calendar";
import { formatTime, Limits, nearest, timeIn } from "./limits";
import type { PickerProps } from "./picker";

const wheels = [
  { label: "Hour", unit: 3600, within: 86_400 },
  { label: "Minute", unit: 60, within: 3600 },
  { label: "Second", unit: 1, within: 60 },
] as const;

/** The picker of date, datetime-local, month, week and time fields. The page gets only a complete choice. */
export function DatePicker({ popup, set, close }: PickerProps) {
  const { kind, value } = popup;
  const limits = useMemo(() => new Limits(popup), [popup]);
  const { hasDate, hasTime, hasSeconds } = limits;
  const date = useSignal(parse(value));
  const wantedTime = useSignal(timeIn(value) ?? new Date().getHours() * 3600);
  const day = useMemo(() => (hasDate ? limits.nearestDay(date.value ?? today()) : today()), [date.value]);
  const times = useMemo(() => (hasTime ? limits.times(day) : []), [day]);
  const time = nearest(times, wantedTime.value);

  const give = (chosen: string) => {
    set(chosen);
    close();
  };
  const done = () => {
    if (time === undefined) return close();
    give([hasDate && format(kind, day), formatTime(time, hasSeconds)].filter(Boolean).join("T"));
  };
  const chooseDate = (chosen: Date) => {
    if (!limits.allows(chosen)) return;
    if (!hasTime) return give(format(kind, chosen));
    date.value = chosen;
  };
  const wheelOf = ({ label, unit, within }: (typeof wheels)[number]) => {
    if (time === undefined) return null;
    const partOf = (seconds: number) => two(Math.floor((seconds % within) / unit));
    const open = times.filter((other) => Math.floor(other / within) === Math.floor(time / within));
    const choose = (part: string) => {
      const fitting = open.filter((other) => partOf(other) === part);
      wantedTime.value = nearest(fitting, time + (Number(part) - Number(partOf(time))) * unit) ?? time;
    };
    const options = [...new Set(open.map(partOf))];
    return <Wheel key={label} label={label} options={options} value={partOf(time)} choose={choose} done={done} />;
  };
  return (
    <div class="picker">
      <div class="parts">
        {hasDate && (
          <Calendar
            kind={kind}
            chosen={hasTime ? day : date.value}
            start={day}
            allowed={(day) => limits.allows(day)}
            choose={chooseDate}
          />
        )}
        {wheels.slice(0, hasSeconds ? 3 : 2).map(wheelOf)}
      </div>
      <div class="actions">
        <button type="button" onClick={() => give("")}>
          {t("Clear")}
        </button>
        {hasTime ? (
          <button type="button" class="primary" onClick={done}>
            {t("Done")}
          </button>
        ) : (
          <button type="button" disabled={!limits.allows(today())} onClick={() => chooseDate(today())}>
            {t("Today")}
          </button>
        )}
      </div>
    </div>
  );
}

interface CalendarProps {
  kind: string;
  chosen: Date | undefined;
  /** The day that it opens on. */
  start: Date;
  allowed(day: Date): boolean;
  choose(day: Date): void;
}

function Calendar({ kind, chosen, start, allowed, choose }: CalendarProps) {
  const cursor = useSignal(start);
  const grid = useRef<HTMLDivElement>(null);
  const byKeys = useRef(false);
  const byMonth = kind === "month";
  const name = (day: Date, options: Intl.DateTimeFormatOptions) =>
    day.toLocaleDateString(language.value, { ...options, timeZone: "UTC" });
  const turn = (months: number) => () => {
    cursor.value = addMonths(cursor.value, months);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const row = byMonth ? 4 : 7;
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -row, ArrowDown: row }[event.key];
    const pages = { PageUp: -1, PageDown: 1 }[event.key];
    if (step) cursor.value = (byMonth ? addMonths : addDays)(cursor.value, step);
    else if (pages) cursor.value = addMonths(cursor.value, byMonth ? 12 * pages : pages);
    else return;
    event.preventDefault();
    byKeys.current = true;
  };
  useLayoutEffect(() => {
    if (byKeys.current) grid.current?.querySelector<HTMLElement>("[data-first]")?.focus();
    byKeys.current = false;
  });

  const month = cursor.value.getUTCMonth();
  const cells = byMonth
    ? Array.from({ length: 12 }, (_, m) => addMonths(cursor.value, m - month))
    : monthGrid(cursor.value);
  return (
    <div class="calendar">
      <div class="heading">
        <strong aria-live="polite">
          {name(cursor.value, { year: "numeric", month: byMonth ? undefined : "long" })}
        </strong>
        <IconButton icon={ChevronsLeft} label={t("Previous year")} onClick={turn(-12)} />
        {!byMonth && <IconButton icon={ChevronLeft} label={t("Previous month")} onClick={turn(-1)} />}
        {!byMonth && <IconButton icon={ChevronRight} label={t("Next month")} onClick={turn(1)} />}
        <IconButton icon={ChevronsRight} label={t("Next year")} onClick={turn(12)} />
      </div>
      <div ref={grid} class={byMonth ? "months" : "days"}>
        {!byMonth &&
          cells.slice(0, 7).map((day) => <small key={day.getUTCDay()}>{name(day, { weekday: "narrow" })}</small>)}
        {cells.map((day, index) => {
          const atCursor = day.getTime() === cursor.value.getTime();
          return (
            <button
              key={index}
              type="button"
              class={byMonth || day.getUTCMonth() === month ? "" : "outside"}
              tabIndex={atCursor ? 0 : -1}
              data-first={atCursor || undefined}
              aria-label={name(day, byMonth ? { year: "numeric", month: "long" } : { dateStyle: "long" })}
              aria-pressed={!!chosen && format(kind, day) === format(kind, chosen)}
              aria-current={day.getTime() === today().getTime() && "date"}
              aria-disabled={!allowed(day)}
              onKeyDown={onKeyDown}
              onClick={() => choose(day)}
            >
              {byMonth ? name(day, { month: "short" }) : day.getUTCDate()}
            </button>
          );
        })}
      </div>
    </div>
  );
}

interface WheelProps {
  label: Phrase;
  options: string[];
  value: string;
  choose(value: string): void;
  done(): void;
}

function Wheel({ label, options, value, choose, done }: WheelProps) {
  useEffect(() => void document.getElementById(`${label}-${value}`)?.scrollIntoView({ block: "nearest" }), [value]);
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (event.key === "Enter") done();
    else if (step) choose(options.at((options.indexOf(value) + step) % options.length) ?? value);
    else return;
    event.preventDefault();
  };
  return (
    <div
      class="options wheel"
      role="listbox"
      aria-label={t(label)}
      aria-activedescendant={`${label}-${value}`}
      tabIndex={0}
      data-first
      onKeyDown={onKeyDown}
    >
      {options.map((option) => (
        // biome-ignore lint/a11y/useKeyWithClickEvents: the list takes the keys
        <div
          key={option}
          id={`${label}-${option}`}
          role="option"
          tabIndex={-1}
          aria-selected={option === value}
          onClick={() => choose(option)}
        >
          {option}
        </div>
      ))}
    </div>
  );
}
