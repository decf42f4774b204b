// The list of variables. Choosing one colours the lines on which a debugger can show it.

// By the digits of a variable's `lines`.
const STATES = [null, "shown", "missing", "partial"];
const MOST_VARIABLES_LISTED = 300;

const FATES = new Map([
  ["all", () => true],
  ["not always visible", variable => !variable.hasValue || /[23]/.test(variable.lines)],
  ["optimized away", variable => !variable.hasValue],
]);

let chosenVariable = null;

function statesOf(variable) {
  return [...variable.lines].map((digit, offset) => [lineAt({file: variable.file, line: variable.line + offset}), STATES[digit]])
    .filter(([line, state]) => line && state);
}

function paint(variable, isOn) {
  variable.button.setAttribute("aria-pressed", isOn);
  for (const [line, state] of statesOf(variable)) line.row?.classList.toggle(state, isOn);
}

function choose(variable) {
  const NEAR = 20; // lines
  if (chosenVariable) paint(chosenVariable, false);
  chosenVariable = chosenVariable === variable ? null : variable;
  if (!chosenVariable) return;
  const first = statesOf(variable)[0]?.[0];
  const declared = lineAt(variable);
  const line = first && !(declared && first.number - declared.number < NEAR) ? first : declared;
  if (line) go(line.id);
  paint(variable, true);
}

function variableView(variable) {
  const runs = variable.lines.replaceAll("0", "").match(/(.)\1*/g) ?? [];
  const strip = element("span", "strip", runs.map(run => {
    const piece = element("span", STATES[run[0]]);
    piece.style.flexGrow = run.length;
    return piece;
  }));
  const excuse = !variable.hasValue ? "optimized away" : after.variablesAreCut ? "not followed" : "no line in scope";
  const button = element("button", "variable", element("span", "faint number", variable.isGlobal ? null : variable.line),
                         element("code", "", variable.name ?? "(unnamed)"),
                         variable.hasValue && runs.length ? strip : element("span", "faint", excuse));
  button.addEventListener("click", () => choose(variable));
  const place = variable.isGlobal ? "a global, as this function shows it" : `declared at line ${variable.line}`;
  return titled(button, `${variable.name ?? "(unnamed)"}: ${place}`);
}

function variableList(variables) {
  const groups = groupBy(variables.slice(0, MOST_VARIABLES_LISTED), each => JSON.stringify([each.function, each.file]));
  const left = variables.length - MOST_VARIABLES_LISTED;
  return element("div", "", groups.map(group => [
    element("h3", "", group[0].function ?? "(unnamed)"),
    group.map(variable => variable.button ??= variableView(variable))]),
    left > 0 ? element("p", "faint", `Filter to see the other ${number(left)}.`) : null);
}

// Returns the panel, and a function to call with the file and line in view. Until a filter is typed, the list is that
// file's.
function variablesPanel() {
  const variables = [...after.variables].sort(
    (a, b) => (files.get(b.file)?.after ?? 0) - (files.get(a.file)?.after ?? 0) || a.line - b.line);
  const filter = Object.assign(element("input"), {type: "search", id: "filter", placeholder: "Filter by name or function"});
  const fate = element("select", "", [...FATES.keys()].map(name => element("option", "", name)));
  const tally = element("p", "faint");
  const list = element("div", "list");
  let fileInView = null;
  const refresh = () => {
    const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    const file = words.length ? null : fileInView;
    const found = variables.filter(variable => (!file || variable.file === file.name) && FATES.get(fate.value)(variable) &&
      words.every(word => `${variable.name} ${variable.function}`.toLowerCase().includes(word)));
    const scope = file && files.size > 1 ? ", in this file" : "";
    tally.textContent = `${number(found.length)} of ${number(variables.length)}${scope}. Choose one to see it on the source.`;
    list.replaceChildren(variableList(found));
  };
  filter.addEventListener("input", refresh);
  fate.addEventListener("change", refresh);
  filter.ariaLabel = filter.placeholder;
  fate.ariaLabel = "Which variables";
  const key = [["shown", "visible"], ["partial", "in part"], ["missing", "not visible"]];
  const panel = element("aside", "", element("h2", "", "Variables in a debugger"), element("div", "controls", filter, fate),
                        element("p", "faint", key.map(([state, text]) => element("span", `key ${state}`, text))), tally,
                        after.variablesAreCut ? element("p", "faint", "The module is too large to follow to its end.") : null,
                        list);
  return [Object.assign(panel, {id: "variables"}), (file, line) => {
    const isNew = file !== fileInView || !list.firstChild;
    fileInView = file;
    if (isNew) refresh();
    if (chosenVariable?.button.isConnected) chosenVariable.button.scrollIntoView({block: "nearest"});
    else if (line) variables.find(each => each.file === file?.name && each.line >= line)?.button?.scrollIntoView();
  }];
}
