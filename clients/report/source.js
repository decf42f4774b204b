// The view of one file: each line with its instructions, the calls inlined there, and its diagnostics.

const MOST_CALLERS_IN_LINE = 2;
const TAB = 4;
const DEEPEST_HANG = 24;

// A line that wraps goes on further in than it began. Tabs would be measured from there, so its indent is made spaces.
function expandIndent(text) {
  return text.replace(/^[ \t]+/, indent => " ".repeat(
    [...indent].reduce((width, each) => each === " " ? width + 1 : width + TAB - width % TAB, 0)));
}

function totalOf(copies) {
  return sum(copies, call => call.total);
}

// What the calls on a line come to, since their code is counted on the callees' own lines.
function calleeChips(line) {
  return groupBy(line.calls, call => call.function).map(copies => titled(
    element("span", "chip", functionLink(copies[0].function), ` +${number(totalOf(copies))}`),
    `${counted(totalOf(copies), "instruction")} in ${counted(copies.length, "copy", "copies")} inlined here`));
}

function definitionView(found) {
  const inlined = found.copies.filter(call => call.caller);
  const callers = ranked(groupBy(inlined.filter(call => call.line), call => call.line), totalOf);
  const facts = [element("b", "", found.name), `: ${counted(found.own, "instruction")}`,
                 inlined.length ? ` in ${counted(inlined.length, "inlined copy", "inlined copies")}` : null,
                 found.total > found.own ? `, ${number(found.total)} with callees` : null];
  const links = callers.map((copies, i) => [i ? ", " : "Called at ", linkTo(copies[0].line)]);
  return callers.length > MOST_CALLERS_IN_LINE
    ? element("details", "definition", element("summary", "", facts, `. Called from ${callers.length} lines`), links)
    : element("div", "definition", facts, callers.length ? ". " : null, links);
}

function noteRow(views) {
  return element("tr", "", Object.assign(element("td"), {colSpan: 3}), element("td", "prose", views));
}

function lineRows(line, scale) {
  const hasCode = line.before || line.after;
  const hoisted = line.hoisted ? titled(element("span", "chip hoisted", `${number(line.hoisted)} hoisted`),
                                        "Moved out of a loop or a branch. A debugger does not stop on them.") : null;
  line.row = element("tr", line.before && !line.after && !line.calls.length ? "vanished" : "",
                     element("td", "number faint", hasCode ? number(line.before) : null),
                     element("td", "measure", hasCode ? bar(line.after, scale) : null),
                     element("td", "number", linkTo(line, line.number)),
                     element("td", "text", element("span", "", expandIndent(line.text)), calleeChips(line), hoisted));
  line.row.id = line.id;
  line.row.style.setProperty("--hang", `${Math.min(expandIndent(line.text).search(/[^ ]|$/), DEEPEST_HANG) + TAB}ch`);
  return [line.definitions.length ? noteRow(line.definitions.map(definitionView)) : null, line.row,
          line.diagnostics.length ? noteRow(groupAlike(line.diagnostics).map(diagnosticView)) : null];
}

function remarksSwitch() {
  const box = Object.assign(element("input"), {type: "checkbox", className: "all-remarks"});
  box.addEventListener("change", () => {
    document.body.classList.toggle("shows-remarks", box.checked);
    for (const other of document.querySelectorAll(".all-remarks")) other.checked = box.checked;
  });
  box.checked = document.body.classList.contains("shows-remarks");
  return element("label", "", box, " all remarks");
}

// The bars of all files have one scale.
function sourceView(file) {
  const scale = largest(allLines(), line => line.after);
  const lines = [...file.lines.values()].sort((a, b) => a.number - b.number);
  const title = element("div", "file-title", titled(element("h2", "", element("bdi", "", file.name)), file.name),
                        remarksSwitch());
  const hint = "The module does not embed this file's text, or the text has #line directives. glslang embeds it " +
               "with -gVS, and DXC with -fspv-debug=vulkan-with-source.";
  const heading = (name, meaning) => titled(element("span", "", name), meaning);
  const columns = [[heading("before", "Instructions in the input"), "number"],
                   [heading("after", "Instructions in the output, with all inlined and unrolled copies"), "measure"],
                   ["line", "number"], [title, ""]];
  const rows = [file.hasText ? null : noteRow(element("p", "faint", hint)), lines.map(line => lineRows(line, scale))];
  return Object.assign(element("section", "source", table(columns, rows)), {id: file.id});
}
