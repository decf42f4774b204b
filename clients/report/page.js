// The frame of the page, and the way between its views. A view is made when it is first shown, since a shader can
// include tens of thousands of lines. The address names the view, so links, bookmarks and the back button work.

gatherLines();
gatherCalls();

const views = new Map([
  ["overview", {title: "Overview", make: overview}],
  ["calls", {title: "Call tree", make: callTree}],
  ["details", {title: "Passes and opcodes", make: details}],
  ...[...files.values()].map(file => [file.id, {file, make: () => sourceView(file)}]),
]);
const main = element("main");
const [variablesAside, listVariablesOf] = after.variables.length ? variablesPanel() : [null, () => {}];
let target = null;

function headerView() {
  const totals = [["instructions", "instructions"], ["functions", "functions"], ["variables", "variables with a value"]]
    .filter(([key]) => data.stats.before[key])
    .map(([key, text]) => element(
      "div", "total", element("b", "", `${number(data.stats.before[key])} → ${number(data.stats.after[key])}`), " ",
      element("span", "faint", text)));
  return element("header", "", element("h1", "", data.input),
                 element("span", "faint", `spvopt report --passes=${data.pipeline}`), totals);
}

// A long name may break after a separator.
function fileLabel(file) {
  return element("span", "", file.baseName.split(/(?<=[_-])|(?=\.)/).map(piece => [piece, element("wbr")]));
}

function navigationView() {
  const scale = largest([...files.values()], file => file.after);
  for (const [id, view] of views) {
    view.link = view.file ? titled(link(id, fileLabel(view.file), bar(view.file.after, scale)), view.file.name)
                          : link(id, view.title);
  }
  return element("nav", "", [...views.values()].filter(view => !view.file).map(view => view.link),
                 files.size ? element("h2", "", "Files", element("span", "faint", "instructions")) : null,
                 ranked(files.values(), file => file.after).map(file => views.get(file.id).link));
}

function show(address) {
  const view = views.get(address.split("-")[0]) ?? views.get("overview");
  for (const other of views.values()) {
    other.link.classList.toggle("current", other === view);
    if (other.node && !other.node.hidden) other.scrollTop = main.scrollTop;
  }
  view.node ??= main.appendChild(view.make());
  for (const node of main.children) node.hidden = node !== view.node;
  listVariablesOf(view.file, Number(address.split("-")[1] ?? 0));
  target?.classList.remove("target");
  target = address.includes("-") ? document.getElementById(address) : null;
  target?.classList.add("target");
  if (target) target.scrollIntoView();
  else main.scrollTop = view.scrollTop ?? 0;
}

function go(address) {
  if (location.hash !== `#${address}`) history.pushState(null, "", `#${address}`);
  show(address);
}

document.title = `${data.input}: spvopt report`;
document.body.append(headerView(), element("div", "panes", navigationView(), main, variablesAside));
document.body.addEventListener("click", event => {
  const anchor = event.target.closest("a");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(anchor.hash.slice(1));
});
addEventListener("popstate", () => show(location.hash.slice(1)));
show(location.hash.slice(1));
