// Builds the page from the JSON in #data. Whatever comes from the module goes through element(), and so stays text.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const nothing = {files: [], calls: [], variables: [], opcodes: {}};
const before = data.before ?? nothing;
const after = data.after ?? nothing;

// By the digits of a variable's `lines`.
const STATES = [null, "shown", "missing", "partial"];
const MISSES = new Set(["not-inlined", "not-unrolled", "stays-in-memory"]);
const MOST_CHAINS = 3;
const CALLS_OPEN_AT_FIRST = 60;

// Control characters, and those that reorder text, could make a line read as something else.
function printable(text) {
  return text.replace(/[\0-\x08\x0a-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g,
                      character => `\\u{${character.charCodeAt(0).toString(16)}}`);
}

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const child of children.flat()) {
    if (child instanceof Node) node.append(child);
    else if (child !== null && child !== undefined) node.append(printable(String(child)));
  }
  return node;
}

function section(id, title, ...children) {
  return Object.assign(element("section", "", element("h2", "", title), ...children), {id});
}

function ensure(map, key, make) {
  if (!map.has(key)) map.set(key, make());
  return map.get(key);
}

// The source: each file by name, with what is known of each line.

const files = new Map();

function lineOf(name, number) {
  const file = ensure(files, name, () => ({name, index: files.size, hasText: false, lines: new Map()}));
  return ensure(file.lines, number, () => ({text: "", before: 0, after: 0, diagnostics: [], row: null}));
}

function gatherLines() {
  for (const [side, module] of [["before", before], ["after", after]]) {
    for (const file of module.files) {
      if (file.text.at(-1) === "") file.text.pop();
      file.text.forEach((text, index) => { lineOf(file.name, index + 1).text = text ?? "(too long to show)"; });
      for (const [number, count] of file.counts) lineOf(file.name, number)[side] += count;
      if (file.text.length) files.get(file.name).hasText = true;
    }
  }
  for (const diagnostic of data.diagnostics.filter(hasLine)) {
    lineOf(diagnostic.file, diagnostic.line).diagnostics.push(diagnostic);
  }
}

function hasLine(place) {
  return place.file !== undefined && place.line > 0;
}

function linkTo(place, text) {
  const file = files.get(place.file);
  const label = text ?? (files.size > 1 || !file ? `${place.file.split(/[\\/]/).pop()}:` : "line ") + place.line;
  if (!file?.lines.has(place.line)) return label;
  return Object.assign(element("a", "", label), {href: `#f${file.index}-${place.line}`});
}

function messageView(message) {
  const parts = message.split("`");
  return element("span", "message", parts.length % 2 ? parts.map((part, i) => i % 2 ? element("code", "", part) : part)
                                                     : message);
}

function chainView(diagnostic) {
  const chain = (diagnostic.inlinedAt ?? []).filter(hasLine).flatMap(
    (frame, i) => [i ? ", " : "called from ", element("code", "", frame.function ?? "?"), " at ", linkTo(frame)]);
  return chain.length ? element("div", "note", chain) : null;
}

// `copies` say the same, of different calls.
function diagnosticView(copies) {
  const diagnostic = copies[0];
  const tone = MISSES.has(diagnostic.code) ? "missed" : diagnostic.severity;
  const notes = (diagnostic.notes ?? []).map(
    note => element("div", "note", hasLine(note) ? [linkTo(note), ": "] : null, messageView(note.message)));
  return element("div", `diagnostic ${tone}`, element("b", "", tone), " ", messageView(diagnostic.message), " ",
                 element("span", "code", `[${diagnostic.code}]`, copies.length > 1 ? ` ×${copies.length}` : null),
                 copies.slice(0, MOST_CHAINS).map(chainView), notes);
}

function diagnosticViews(diagnostics) {
  const groups = new Map();
  for (const each of diagnostics) {
    ensure(groups, JSON.stringify([each.code, each.message, each.notes]), () => []).push(each);
  }
  return [...groups.values()].map(diagnosticView);
}

function countCell(side, line, most) {
  const cell = element("td", `number ${side}`, line.before || line.after ? line[side] : "");
  cell.style.setProperty("--share", `${100 * line[side] / most}%`);
  return cell;
}

function heading(names, textColumn) {
  return element("tr", "", names.map((name, i) => element("th", i === textColumn ? "" : "number", name)));
}

function fileView(file) {
  const lines = [...file.lines].sort((a, b) => a[0] - b[0]);
  const most = lines.reduce((most, [, line]) => Math.max(most, line.before, line.after), 1);
  const rows = [];
  for (const [number, line] of lines) {
    line.row = element("tr", line.before && !line.after ? "vanished" : "", countCell("before", line, most),
                       countCell("after", line, most),
                       element("td", "number", linkTo({file: file.name, line: number}, number)),
                       element("td", "text", line.text));
    line.row.id = `f${file.index}-${number}`;
    rows.push(line.row);
    if (line.diagnostics.length) {
      rows.push(element("tr", "", Object.assign(element("td"), {colSpan: 3}),
                        element("td", "", diagnosticViews(line.diagnostics))));
    }
  }
  const hint = "The module does not embed this file's text. glslang embeds it with -gVS, and DXC with " +
               "-fspv-debug=vulkan-with-source.";
  return section(`f${file.index}`, file.name, file.hasText ? null : element("p", "faint", hint),
                 element("table", "source", heading(["before", "after", "line", ""], 3), rows));
}

// The inlining tree. A call's children are made when it is opened, since chains can be thousands deep.

function callView(call, isOpen) {
  const label = [element("code", "", call.function ?? "(unnamed)"), " ", hasLine(call) ? linkTo(call) : null,
                 element("span", "count", call.total)];
  if (!call.children.length) return element("div", "call", label);
  const view = element("details", call.caller === undefined ? "" : "call", element("summary", "", label));
  const fill = () => {
    if (view.children.length === 1) call.children.forEach(child => view.append(callView(child, isOpen)));
  };
  view.addEventListener("toggle", fill);
  view.open = isOpen || (call.caller === undefined && call.children.length <= CALLS_OPEN_AT_FIRST);
  if (view.open) fill();
  return view;
}

function inliningView() {
  const calls = after.calls.map(call => ({...call, total: call.instructions, children: []}));
  for (const call of calls) calls[call.caller]?.children.push(call);
  for (const call of [...calls].reverse()) {
    if (call.caller !== undefined) calls[call.caller].total += call.total;
  }
  const roots = calls.filter(call => call.caller === undefined);
  return section("inlining", "Functions and inlined calls", element("p", "faint", "Instructions, with those of callees"),
                 roots.map(call => callView(call, calls.length <= CALLS_OPEN_AT_FIRST)));
}

// Variables. Choosing one colours the source.

let chosen = null;

function paint(variable, isOn) {
  variable.button.setAttribute("aria-pressed", isOn);
  [...variable.lines].forEach((digit, offset) => {
    const row = files.get(variable.file)?.lines.get(variable.line + offset)?.row;
    if (row && STATES[digit]) row.classList.toggle(STATES[digit], isOn);
  });
}

function choose(variable) {
  if (chosen) paint(chosen, false);
  chosen = chosen === variable ? null : variable;
  if (!chosen) return;
  paint(chosen, true);
  files.get(chosen.file)?.lines.get(chosen.line)?.row.scrollIntoView({block: "nearest"});
}

function variableView(variable) {
  const runs = variable.lines.replaceAll("0", "").match(/(.)\1*/g) ?? [];
  const strip = element("span", "strip", runs.map(run => {
    const piece = element("span", STATES[run[0]]);
    piece.style.flexGrow = run.length;
    return piece;
  }));
  const excuse = !variable.hasValue ? "optimized away" : after.variablesAreCut ? "not followed" : "no line in scope";
  variable.button = element("button", "variable", element("code", "", variable.name ?? "(unnamed)"),
                            variable.hasValue && runs.length ? strip : element("span", "faint", excuse));
  variable.button.title = `declared at line ${variable.line}`;
  variable.button.addEventListener("click", () => choose(variable));
  return variable.button;
}

function variablesView() {
  if (!after.variables.length) return null;
  const groups = new Map();
  for (const variable of after.variables) ensure(groups, variable.function ?? "(unnamed)", () => []).push(variable);
  const key = [["shown", "visible"], ["partial", "in part"], ["missing", "not visible"]];
  return section("variables", "Variables in a debugger",
                 element("p", "faint", key.map(([state, text]) => element("span", `key ${state}`, text))),
                 element("p", "faint", "Choose one to see it on the source."),
                 after.variablesAreCut ? element("p", "faint", "The module is too large to follow to its end.") : null,
                 [...groups].flatMap(([name, group]) => [element("h3", "", name), ...group.map(variableView)]));
}

// Totals and tables.

function tableView(id, title, names, rows) {
  const body = rows.map(row => element("tr", "", row.map((cell, i) => element("td", i ? "number" : "", cell))));
  return rows.length ? section(id, title, element("table", "", heading(names, 0), body)) : null;
}

function passesView() {
  const passes = data.stats.passes.filter(pass => pass.rewrites);
  const counted = passes.some(pass => pass.instructionsAfter !== undefined);
  return tableView("passes", "Passes that made rewrites", ["", "rewrites", ...counted ? ["before", "after"] : []], passes.map(
    pass => [pass.name, pass.rewrites, ...counted ? [pass.instructionsBefore, pass.instructionsAfter] : []]));
}

function opcodesView() {
  const rows = Object.keys({...before.opcodes, ...after.opcodes})
    .map(name => [name, before.opcodes[name] ?? 0, after.opcodes[name] ?? 0]);
  return tableView("opcodes", "Instructions by opcode", ["", "before", "after"],
                   rows.sort((a, b) => b[2] - a[2] || b[1] - a[1]));
}

function summaryView() {
  const shown = data.diagnostics.filter(diagnostic => diagnostic.code !== "pass-statistics");
  const warnings = shown.filter(diagnostic => hasLine(diagnostic) && diagnostic.severity !== "remark").map(
    warning => element("div", `diagnostic ${warning.severity}`, linkTo(warning), ": ", messageView(warning.message)));
  const views = [...warnings, ...diagnosticViews(shown.filter(diagnostic => !hasLine(diagnostic)))];
  if (!files.size && data.before) {
    views.unshift(element("p", "faint", "The module has no line information. Compile it with debug info " +
                                        "(glslang -gVS) to see its source here."));
  }
  return views.length ? section("summary", "The module as a whole", views) : null;
}

function headerView() {
  const totals = [["instructions", "instructions"], ["functions", "functions"], ["variables", "variables with a value"]]
    .filter(([key]) => data.stats.before[key])
    .map(([key, text]) => element("div", "total",
                                  element("b", "", `${data.stats.before[key]} → ${data.stats.after[key]}`),
                                  element("span", "faint", text)));
  const box = Object.assign(element("input"), {type: "checkbox", checked: true});
  box.addEventListener("change", () => document.body.classList.toggle("hides-remarks", !box.checked));
  const title = element("div", "", element("h1", "", data.input),
                        element("span", "faint", `spvopt report --passes=${data.pipeline}`));
  return element("header", "", title, totals, element("label", "", box, " remarks"));
}

gatherLines();
document.title = `${data.input}: spvopt report`;
document.body.append(headerView(), element(
  "div", "columns", element("main", "", summaryView(), [...files.values()].map(fileView), opcodesView()),
  element("aside", "", inliningView(), variablesView(), passesView())));
