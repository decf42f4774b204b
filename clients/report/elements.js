// The pieces that views are made of. Whatever comes from the module goes through element(), and so stays text.

// Control characters, and those that reorder text, could make a line read as something else.
function printable(text) {
  return text.replace(/[\0-\x08\x0a-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g,
                      character => `\\u{${character.charCodeAt(0).toString(16)}}`);
}

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const child of children.flat(Infinity)) {
    if (child instanceof Node) node.append(child);
    else if (child !== null && child !== undefined) node.append(printable(String(child)));
  }
  return node;
}

function titled(node, title) {
  return Object.assign(node, {title: printable(title)});
}

function section(id, title, ...children) {
  return Object.assign(element("section", "", element("h2", "", title), ...children), {id});
}

function number(count) {
  return count.toLocaleString("en");
}

function counted(count, one, several = `${one}s`) {
  return `${number(count)} ${count === 1 ? one : several}`;
}

function link(target, ...children) {
  return Object.assign(element("a", "", children), {href: `#${target}`});
}

// `line` is one of the model's, or undefined.
function linkTo(line, text) {
  if (!line) return text;
  return link(line.id, text ?? (files.size > 1 ? `${line.file.baseName}:` : "line ") + line.number);
}

// A count that is drawn as a bar too. One that passes the end of the scale gets a pointed end.
function bar(count, scale) {
  const fill = element("span", count > scale ? "fill beyond" : "fill");
  fill.style.width = count ? `max(1px, ${Math.min(100, 100 * count / scale)}%)` : 0;
  return element("span", "bar", element("span", "number", number(count)), element("span", "track", fill));
}

// Each column is its heading and the class of its cells.
function table(columns, rows) {
  return element("table", "", element("thead", "", element("tr", "", columns.map(
    ([name, className]) => element("th", className, name)))), element("tbody", "", rows));
}

function row(columns, cells) {
  return element("tr", "", cells.map((cell, i) => element("td", columns[i][1], cell)));
}

// A table of the first few items, with a button that adds more.
function ranking(columns, items, cellsOf, atFirst = 8) {
  const view = table(columns, []);
  const body = view.tBodies[0];
  const more = element("button", "more");
  const extend = count => {
    body.append(...items.slice(body.rows.length, body.rows.length + count).map(item => row(columns, cellsOf(item))));
    more.textContent = `${number(items.length - body.rows.length)} more`;
    more.hidden = body.rows.length === items.length;
  };
  more.addEventListener("click", () => extend(4 * body.rows.length));
  extend(atFirst);
  return [view, more];
}

function messageView(message) {
  const parts = message.split("`");
  return element("span", "message", parts.length % 2 ? parts.map((part, i) => i % 2 ? element("code", "", part) : part)
                                                     : message);
}

function placeView(place) {
  return linkTo(lineAt(place)) ?? `${baseName(place.file)}:${place.line}`;
}

function chainView(diagnostic) {
  const chain = (diagnostic.inlinedAt ?? []).filter(hasLine).map(
    (frame, i) => [i ? ", " : "called from ", element("code", "", frame.function ?? "?"), " at ", placeView(frame)]);
  return chain.length ? element("div", "note", chain) : null;
}

// `copies` say the same, of different calls.
function diagnosticView(copies) {
  const MOST_CHAINS = 2;
  const diagnostic = copies[0];
  const notes = (diagnostic.notes ?? []).map(
    note => element("div", "note", hasLine(note) ? [placeView(note), ": "] : null, messageView(note.message)));
  return element("div", `diagnostic ${toneOf(diagnostic)}`, element("b", "", toneOf(diagnostic)), " ",
                 messageView(diagnostic.message), " ",
                 element("span", "faint", `[${diagnostic.code}]`, copies.length > 1 ? ` ×${copies.length}` : null),
                 copies.slice(0, MOST_CHAINS).map(chainView), notes);
}
