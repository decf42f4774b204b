// The views of the module as a whole: what costs most, the call tree, and the passes and opcodes.

function functionLink(found) {
  return linkTo(found.line, element("code", "", found.name));
}

function share(count) {
  return `${(100 * count / total).toFixed(1)}%`;
}

function warningsView() {
  const warnings = diagnostics.filter(diagnostic => diagnostic.severity !== "remark");
  const groups = groupBy(warnings, each => JSON.stringify([each.file, each.line, each.code, each.message]));
  const cells = ([warning]) => [hasLine(warning) ? placeView(warning) : null,
                                [messageView(warning.message), element("span", "faint", ` [${warning.code}]`)]];
  return groups.length ? section("warnings", "Warnings", ranking([["line", "place"], ["", "prose"]], groups, cells, 4))
                       : null;
}

function linesView(lines, scale) {
  const columns = [["instructions", "measure"], ["line", "place"], ["", "excerpt"]];
  const cells = line => [bar(line.after, scale), linkTo(line), linkTo(line, element("code", "", line.text.trim()))];
  const unplaced = total - sum(lines, line => line.after);
  return section("lines", "Costliest lines", ranking(columns, ranked(lines, line => line.after), cells),
                 unplaced > 0 ? element("p", "faint", `Functions without any line hold ${number(unplaced)} more.`) : null);
}

function functionsView(scale) {
  const columns = [["instructions", "measure"], ["function", "excerpt"], ["copies", "number"], ["with callees", "number"]];
  const cells = found => [bar(found.own, scale),
                          [functionLink(found), " ", element("span", "faint", files.size > 1 ? found.line?.file.baseName : null)],
                          found.copies.length, number(found.total)];
  return section("functions", "Costliest functions",
                 ranking(columns, ranked(functions.values(), found => found.own), cells));
}

function missesView(scale) {
  const misses = groupBy(diagnostics.filter(diagnostic => MISSES.has(diagnostic.code)),
                         miss => lineAt(miss) ?? miss.message);
  const columns = [["instructions affected", "measure"], ["line", "place"], ["", "prose"]].slice(files.size ? 0 : -1);
  const cells = group => {
    const line = lineAt(group[0]);
    return [line && bar(line.missed, scale), linkTo(line), groupAlike(group).map(copies => element(
      "div", "", messageView(copies[0].message), copies.length > 1 ? element("span", "faint", ` ×${copies.length}`) : null))]
      .slice(-columns.length);
  };
  return section("misses", "Missed optimizations",
                 misses.length ? ranking(columns, ranked(misses, group => lineAt(group[0])?.missed ?? 0), cells)
                               : element("p", "faint", "No pass reported one."));
}

function overview() {
  const lines = allLines().filter(line => line.after);
  const scale = Math.max(largest(lines, line => line.after), largest([...functions.values()], found => found.own));
  const advice = "The module has no line information. Compile it with debug info (glslang -gVS, DXC " +
                 "-fspv-debug=vulkan-with-source, Slang -g) to see its source here.";
  return element("div", "cards", !files.size && data.before ? section("advice", "No source", advice) : null,
                 warningsView(), lines.length ? linesView(lines, scale) : null,
                 functions.size ? functionsView(scale) : null, missesView(scale));
}

// A call's callees are made when it is opened, since chains can be thousands deep.
function callView(call, depth) {
  const OPEN_FROM_SHARE = 0.05;
  const DEEPEST_OPEN = 40;
  const name = element("span", "callee", functionLink(call.function), " ",
                       call.line ? element("span", "faint", "at ", linkTo(call.line)) : null);
  name.style.setProperty("--depth", depth);
  const cells = [bar(call.total, total), element("span", "number", share(call.total)),
                 element("span", "number", number(call.own)), name];
  if (!call.callees.length) return element("div", "call", cells);
  const view = element("details", "", element("summary", "call", cells));
  const fill = () => {
    if (view.children.length > 1) return;
    for (const callee of ranked(call.callees, each => each.total)) view.append(callView(callee, depth + 1));
  };
  view.addEventListener("toggle", fill);
  view.open = call.total >= OPEN_FROM_SHARE * total && depth < DEEPEST_OPEN;
  if (view.open) fill();
  return view;
}

function callTree() {
  const roots = ranked(calls.filter(call => !call.caller), call => call.total);
  return section("inlining", "Functions and the calls inlined into them",
                 element("div", "call heading", element("span", "", "with callees"), element("span", "number", "share"),
                         element("span", "number", "own"), element("span", "callee", "function, and where it is called")),
                 roots.map(call => callView(call, 0)));
}

function numbersView(id, title, names, rows) {
  const columns = names.map((name, i) => [name, i ? "number" : "prose"]);
  const cells = values => values.map((value, i) => i ? number(value) : value);
  return rows.length ? section(id, title, table(columns, rows.map(values => row(columns, cells(values))))) : null;
}

function details() {
  const passes = data.stats.passes.filter(pass => pass.rewrites)
    .map(pass => [pass.name, pass.rewrites, pass.instructionsBefore ?? 0, pass.instructionsAfter ?? 0]);
  const opcodes = Object.keys({...before.opcodes, ...after.opcodes})
    .map(name => [name, before.opcodes[name] ?? 0, after.opcodes[name] ?? 0]);
  const others = groupAlike(diagnostics.filter(diagnostic => !hasLine(diagnostic)));
  return element("div", "cards narrow",
                 numbersView("passes", "Passes that made rewrites", ["", "rewrites", "before", "after"], passes),
                 numbersView("opcodes", "Instructions by opcode", ["", "before", "after"],
                             opcodes.sort((a, b) => b[2] - a[2] || b[1] - a[1])),
                 others.length ? section("unplaced", "Remarks without a line", others.map(diagnosticView)) : null);
}
