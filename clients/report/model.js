// Arranges the JSON in #data by file, line, function and call.

const data = JSON.parse(document.getElementById("data").textContent);
const noCosts = {files: [], lines: [], misses: [], calls: []};
const before = data.before ?? {files: [], costs: noCosts, opcodes: {}};
const after = data.after ?? {variables: [], opcodes: {}};
const costs = data.stats.costs ?? noCosts;
const total = data.stats.after.instructions;
const diagnostics = data.diagnostics.filter(diagnostic => diagnostic.code !== "pass-statistics");

const files = new Map();
const functions = new Map(); // each with all its copies
const calls = [];

const MISSES = new Set(["not-inlined", "not-unrolled", "stays-in-memory"]);

function toneOf(diagnostic) {
  return MISSES.has(diagnostic.code) ? "missed" : diagnostic.severity;
}

function ensure(map, key, make) {
  if (!map.has(key)) map.set(key, make());
  return map.get(key);
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) ensure(groups, keyOf(item), () => []).push(item);
  return [...groups.values()];
}

function groupAlike(list) {
  return groupBy(list, each => JSON.stringify([each.code, each.message, each.notes]));
}

function sum(items, countOf) {
  return items.reduce((count, item) => count + countOf(item), 0);
}

function largest(items, countOf) {
  return items.reduce((most, item) => Math.max(most, countOf(item)), 1);
}

function ranked(items, countOf) {
  return [...items].sort((a, b) => countOf(b) - countOf(a));
}

function baseName(path) {
  return path.split(/[\\/]/).pop() || path;
}

function hasLine(place) {
  return place.file !== undefined && place.line > 0;
}

function lineAt(place) {
  return files.get(place.file)?.lines.get(place.line);
}

function addLine(name, number) {
  const file = ensure(files, name, () => ({name, baseName: baseName(name), id: `f${files.size}`, hasText: false,
                                           after: 0, lines: new Map()}));
  return ensure(file.lines, number, () => ({file, number, id: `${file.id}-${number}`, text: "", before: 0, after: 0,
                                            hoisted: 0, missed: 0, diagnostics: [], calls: [], definitions: []}));
}

function addCostedLine(place, {files: names} = costs) {
  return place && addLine(names[place.file], place.line);
}

function gatherLines() {
  for (const file of before.files) {
    if (file.text.at(-1) === "") file.text.pop();
    file.text.forEach((text, index) => { addLine(file.name, index + 1).text = text ?? "(too long to show)"; });
    if (file.text.length) files.get(file.name).hasText = true;
  }
  for (const cost of before.costs.lines) addCostedLine(cost, before.costs).before += cost.instructions;
  for (const cost of costs.lines) {
    const line = addCostedLine(cost);
    line.after += cost.instructions;
    line.hoisted += cost.hoisted ?? 0;
    line.file.after += cost.instructions;
  }
  for (const cost of costs.misses) addCostedLine(cost).missed += cost.instructions;
  for (const diagnostic of diagnostics.filter(hasLine)) {
    addLine(diagnostic.file, diagnostic.line).diagnostics.push(diagnostic);
  }
}

// Overloads share a name, so a function is known by its line too.
function functionOf(cost, index) {
  const line = addCostedLine(cost.definedAt);
  const key = JSON.stringify([cost.function, line?.id ?? (cost.caller === undefined ? index : null)]);
  return ensure(functions, key, () => {
    const found = {name: cost.function ?? "(unnamed)", line, copies: [], own: 0, total: 0};
    line?.definitions.push(found);
    return found;
  });
}

function gatherCalls() {
  costs.calls.forEach((cost, index) => {
    const call = {function: functionOf(cost, index), caller: calls[cost.caller], line: addCostedLine(cost.calledAt),
                  own: cost.instructions, total: cost.instructions, callees: []};
    call.caller?.callees.push(call);
    call.line?.calls.push(call);
    call.function.copies.push(call);
    calls.push(call);
  });
  for (const call of [...calls].reverse()) {
    if (call.caller) call.caller.total += call.total;
    call.function.own += call.own;
    call.function.total += call.total;
  }
}

function allLines() {
  return [...files.values()].flatMap(file => [...file.lines.values()]);
}
