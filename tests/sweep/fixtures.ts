// Small pages with the parts that real applications have got wrong.
export const ORDERS = `<title>Orders</title><h1>Orders</h1>
<label>Filter <input id="filter" oninput="draw()"></label>
<button onclick="orders.push('Crate ' + orders.length); draw()">Add</button> <button disabled>Export</button>
<table id="list"></table>
<div id="overlay" hidden style="position: fixed; inset: 0; background: #0008">
  <div style="margin: 20vh auto; width: 300px; padding: 20px; background: white">
    <p>Remove this order?</p>
    <button onclick="orders.splice(chosen, 1); overlay.hidden = true; draw()">Yes</button>
    <button onclick="overlay.hidden = true">Keep</button>
  </div>
</div>
<script>
  const orders = ["Amber lamp", "Oak shelf", "Wool rug"];
  let chosen;
  function draw() {
    list.innerHTML = orders.map((name, i) => !name.toLowerCase().includes(filter.value) ? "" :
      \`<tr><td>\${name}</td><td>In stock</td>
       <td><button onclick="chosen = \${i}; overlay.hidden = false">Remove</button></td></tr>\`).join("");
  }
  onkeydown = ({ key }) => { if (key === "Escape") overlay.hidden = true; };
  draw();
</script>`;

export const FORM = `<title>Article</title><h1>Article</h1>
<form onsubmit="event.preventDefault(); if (confirm('Publish?')) result.textContent = 'Published'">
  <label>Title <input name="title" oninput="slug.value = value.replaceAll(' ', '-')"></label>
  <label>Slug <input name="slug"></label>
  <label>Section <select><option>News<option>Reviews</select></label>
  <label><input type="checkbox"> Pinned</label>
  <label>Password <input type="password" value="unreadable"></label>
  <button>Publish</button> <output id="result"></output>
</form>
<p>Half<b>way</b> there <span style="opacity: 0">transparent</span> <span hidden>hidden</span></p>
<div contenteditable aria-label="Lead">The first block</div>
<div contenteditable aria-label="Body">The second block</div>
<a href="/orders" target="_blank">Orders</a> <a href="https://elsewhere.test/">Elsewhere</a>`;

/** Shows a note at once, whatever becomes of the script that sends it. */
export const notebook = (send: string) => `<title>Notes</title><h1>Notes</h1>
<label>Note <input id="note"></label>
<button onclick="list.appendChild(document.createElement('li')).textContent = note.value; ${send}">Add</button>
<ul id="list"></ul>`;
