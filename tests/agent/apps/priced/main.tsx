import { createRoot } from "react-dom/client";

function Price() {
  return <b style={{ position: "fixed", left: 0, top: 0, width: 200, height: 100 }}>9.99</b>;
}

function Cart() {
  return <Price />;
}

createRoot(document.body.appendChild(document.createElement("div"))).render(<Cart />);
