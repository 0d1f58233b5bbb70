// A React list that draws only the rows in view.
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { Virtuoso } from "react-virtuoso";

declare const model: { rows: { name: string; kind: string; height: number }[]; height: number; ticks: boolean };

function List() {
  const [tick, setTick] = useState(0);
  useEffect(() => void (model.ticks && setInterval(() => setTick((count) => count + 1), 120)), []);
  return (
    <Virtuoso
      style={{ height: model.height }}
      data={model.rows}
      itemContent={(_, { name, kind, height }) => (
        <div style={{ height }}>
          <b>{name}</b> <i>{kind}</i> <u>{tick}</u>
        </div>
      )}
    />
  );
}

createRoot(document.body.appendChild(document.createElement("div"))).render(<List />);
