"""spvopt report, judged by what its page holds once headless Chromium has run it."""

import json
import os
import re
import xml.etree.ElementTree as ElementTree
from html.parser import HTMLParser

from command import CommandTest
from support import tools

SOURCE = b"""#version 460
layout(binding = 0) buffer Data { int x, y; } data;
int twice(int value) {
    return value * 2;
}
void main() {
    int waste = data.x * data.x;
    int kept = twice(data.x);
    data.y = kept;
}
"""
LOOP = b"""#version 460
#extension GL_GOOGLE_include_directive : require
layout(binding = 0) buffer Data { int values[]; } data;
layout(push_constant) uniform Settings { int count, scale; } settings;
#include "scaled.glsl"
void main() {
    int scale = settings.scale;
    for (int i = 0; i < settings.count; i++)
        data.values[i] = scaled(scale) + mixed(i) + mixed(data.values[i]);
}
"""
PADDING = 300
SCALED = b"\n" * PADDING + b"""int scaled(int factor) {
    return factor * factor * factor;
}
int mixed(int seed) {
    int stirred = (seed ^ seed >> 7) * 31 + (seed << 3);
    return stirred * stirred;
}
""" + b"\n" * PADDING
ATTACK = b"</script><img src=x onerror=document.title='run'><!--<script>\xff\xc3"
ATTACK_AS_TEXT = ATTACK.decode(errors="replace")


# Views are made as they are visited. isInView() is false for what is scrolled away or lies under a heading.
READER = """
const seen = {};
function see(facts) { document.body.dataset.seen = JSON.stringify(Object.assign(seen, facts)); }
function click(selector, text) {
  [...document.querySelectorAll(selector)].find(node => node.textContent.includes(text)).click();
}
function isInView(node) {
  const box = node.getBoundingClientRect();
  return node.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
}
"""
VISIT_ALL = "for (const link of document.querySelectorAll('nav a')) link.click();"


class Page(HTMLParser):
    """The document as an element tree, without the text of its scripts."""

    def __init__(self, html):
        super().__init__()
        self.builder = ElementTree.TreeBuilder()
        self.feed(html)
        self.root = self.builder.close()

    def handle_starttag(self, tag, attributes):
        self.builder.start(tag, {name: value or "" for name, value in attributes})
        if tag in ("meta", "input", "img", "wbr"):
            self.builder.end(tag)

    def handle_endtag(self, tag):
        self.builder.end(tag)

    def handle_data(self, text):
        if not self.cdata_elem:
            self.builder.data(text)

    def find(self, id):
        return self.root.find(f".//*[@id='{id}']")

    def text(self, id):
        return text_of(self.find(id))

    def cells(self, line, file="f0"):
        return [text_of(cell) for cell in self.find(f"{file}-{line}")]

    def rows(self, id):
        return [[text_of(cell) for cell in row] for row in self.find(id).find(".//tbody")]

    def seen(self):
        """What the reader's script has noted with see()."""
        return json.loads(self.root.find("body").get("data-seen"))


def text_of(element):
    return "".join(element.itertext())


class ReportTest(CommandTest):
    def compile(self, *flags, source=SOURCE):
        self.write("a.comp", source)
        tools.run(tools.tool("glslang"), "-V", *flags, "a.comp", "-o", "a.spv", cwd=self.folder)

    def render(self, *flags, module="a.spv", then=VISIT_ALL):
        """`then` is a script that acts as the reader would."""
        self.spvopt("report", module, "-o", "page.html", *flags)
        page = self.write("page.html", self.read("page.html") + f"<script>{READER}{{{then}}}</script>".encode())
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        result = tools.run(tools.tool("chromium"), "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                           "--disable-background-networking", "--disable-component-update", "--disable-sync", *as_root,
                           f"--user-data-dir={self.folder / 'profile'}", "--window-size=1400,900", "--dump-dom",
                           page.as_uri())
        return Page(result.stdout.decode())

    def test_shows_lines_calls_and_variables(self):
        self.compile("-gVS")
        page = self.render(then=VISIT_ALL + "click('.variable', 'kept')")
        self.assertEqual(page.cells(3)[2:], ["3", "int twice(int value) {"])
        before, after, _, _ = page.cells(4)
        self.assertGreater(int(before), int(after))
        self.assertEqual(after, "1")
        self.assertRegex(page.text("inlining"), r"main .*twice at line 8")
        self.assertIn("wasteoptimized away", page.text("variables"))
        self.assertIn("shown", page.find("f0-9").get("class"))
        self.assertNotIn("shown", page.find("f0-4").get("class", ""))
        self.assertIn("twice inlined [inlined]", page.text("f0"))
        self.assertIn("ssa-rewrite", page.text("passes"))

    def test_leads_to_what_costs_most(self):
        tools.require("glslang", "15")  # older ones give an include's lines to the shader
        self.write("scaled.glsl", SCALED)
        self.compile("-gVS", source=LOOP)
        page = self.render("--passes=inline,ssa-rewrite,simplify-cfg,unroll,licm,adce", then="""
            const width = id => document.querySelector(`#${id} .fill`).getBoundingClientRect().width;
            see({ratio: width('lines') / width('functions')});
            click('#functions a', 'mixed');
            const target = document.querySelector('.target');
            see({body: target.id, bodyInView: isInView(target),
                 headingInView: isInView(document.querySelector('.file-title'))});
            click('nav a', 'Overview');
            const filter = document.getElementById('filter');
            filter.value = 'MIX stir';
            filter.dispatchEvent(new Event('input'));
            document.querySelector('main').scrollTop = 0;
            click('.variable', 'stirred');
            see({variableInView: isInView(document.querySelector('.source .shown'))});""" + VISIT_ALL)
        seen = page.seen()
        include = seen["body"].split("-")[0]
        self.assertEqual(seen["body"], f"{include}-{PADDING + 4}")
        self.assertEqual([seen[name] for name in ("bodyInView", "headingInView", "variableInView")], [True] * 3)
        self.assertEqual([text_of(name) for name in page.find("variables").iter("code")], ["stirred"])

        lines, functions = page.rows("lines"), page.rows("functions")
        # Five operations in each of two copies, and the label of the loop's body, which starts with the first.
        self.assertEqual(lines[0][:2], ["11", f"scaled.glsl:{PADDING + 5}"])
        self.assertIn(["13", "mixed scaled.glsl", "2", "13"], functions)
        self.assertAlmostEqual(seen["ratio"], int(lines[0][0]) / int(functions[0][0]), places=1)
        [[_, place, miss]] = page.rows("misses")
        self.assertEqual((place, miss), ("a.comp:8", "not unrolled: the trip count depends on settings (count)"))
        self.assertEqual(page.cells(PADDING + 2, include)[1], "2")
        self.assertIn("2 hoisted", page.cells(PADDING + 2, include)[3])

    def test_counts_keep_to_their_row_in_a_deep_call_tree(self):
        names = [b"twice", *(b"a_function_with_a_long_name_%d" % depth for depth in range(36))]
        chain = b"".join(b"int %s(int x) { return %s(x) * x; }\n" % pair for pair in zip(names[1:], names))
        source = SOURCE.replace(b"twice(data", names[-1] + b"(data")
        self.compile("-gVS", source=source.replace(b"void main", chain + b"void main"))
        page = self.render(then="""click('nav a', 'Call tree');
            see({heights: [...document.querySelectorAll('.call')].map(call => call.offsetHeight)})""")
        heights = page.seen()["heights"]
        self.assertGreater(len(heights), 30)
        self.assertLess(max(heights), 1.5 * min(heights))

    def test_shows_a_warning_at_its_line(self):
        self.compile("-gVS", source=SOURCE.replace(b"data.y = kept;", b"int unset; data.y = unset;"))
        page = self.render()
        rows = list(page.find("f0").find(".//tbody"))
        self.assertRegex(text_of(rows[rows.index(page.find("f0-9")) + 1]), "warning .*unset")
        self.assertRegex(page.text("warnings"), "line 9.*unset")

    def test_shows_the_call_chain_of_a_remark(self):
        self.compile("-gVS", source=SOURCE.replace(b"void main() {", b"int outer(int v) { return twice(v); }\n"
                                                   b"void main() { data.x = outer(data.y);"))
        self.assertIn("called from main at line 7", self.render().text("f0"))

    def test_text_stays_text(self):
        room = b"_" * len(ATTACK)
        self.compile("-gVS", source=SOURCE.replace(b"waste", b"w" + room).replace(b"twice", b"t" + room))
        name = os.fsdecode(ATTACK.replace(b"/", b""))
        self.write(name, self.read("a.spv").replace(room, ATTACK))
        page = self.render(b"--source-prefix-map=a.comp=" + ATTACK.replace(b"=", b":"), module=name)
        self.assertIn(ATTACK_AS_TEXT, page.cells(7)[3])
        self.assertIn(ATTACK_AS_TEXT, page.text("variables"))
        for view in ("inlining", "functions", "lines"):
            self.assertIn(ATTACK_AS_TEXT, page.text(view))
        self.assertEqual(text_of(page.find("f0").find(".//h2")), ATTACK_AS_TEXT.replace("=", ":"))
        self.assertIsNone(page.find("f1"))
        self.assertEqual(text_of(page.root.find(".//title")), ATTACK_AS_TEXT.replace("/", "") + ": spvopt report")
        self.assertIsNone(page.root.find(".//img"))
        self.read("page.html").decode("utf-8")

    def test_without_embedded_source(self):
        self.compile("-gV")
        page = self.render()
        self.assertIn("does not embed", page.text("f0"))
        self.assertEqual(page.cells(4)[1:], ["1", "4", ""])

    def test_without_debug_info(self):
        self.compile()
        page = self.render()
        self.assertIn("no line information", page.text("advice"))
        self.assertIn("OpFunctionCall10", page.text("opcodes"))

    def test_needs_nothing_else(self):
        self.compile("-gVS")
        page = self.spvopt("report", "-", "-o", "-", stdin=self.read("a.spv")).stdout.decode()
        self.assertIn("default-src 'none'", page)
        self.assertIsNone(re.search(r"https?:|\bsrc=|@import|url\(", page))

    def test_takes_a_pipeline(self):
        self.compile("-gVS")
        self.assertIn(b'"pipeline":"adce"', self.spvopt("report", "a.spv", "--passes=adce", "-o", "-").stdout)

    def test_refuses(self):
        self.write("bad.spv", b"not a module")
        self.assert_usage_error("report", "bad.spv", cause="needs a module and a page")
        self.assert_usage_error("report", "bad.spv", "b.spv", "-o", "page.html", cause="one module")
        self.assert_usage_error("report", "bad.spv", "-o", "./bad.spv", cause="would replace the module")
        self.assert_usage_error("report", "missing.spv", "-o", "page.html", cause="cannot read missing.spv")
        self.spvopt("report", "bad.spv", "-o", "page.html", status=1)
        self.assertEqual(list(self.contents()), ["bad.spv"])
