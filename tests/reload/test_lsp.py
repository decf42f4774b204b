"""spvopt lsp, spoken to as an editor would."""

import base64
import itertools
import json
import subprocess
import threading
import unittest
from pathlib import Path
from urllib.parse import quote

from stand_in import StandIn, is_running, tag_in
from support import spirv, spvopt, tools
from support.daemon import ScratchTest, frame, notification, read_frame, request, wait_until
from support.live import Program, Subscriber, environment, overflow_notices, save

ERROR, WARNING, INFORMATION, HINT = 1, 2, 3, 4
SYSTEM_GLSLANG = Path("/usr/bin/glslangValidator")
SHADER = """#version 460
#extension GL_GOOGLE_include_directive : require
#include "../lib/light é.glsl"
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
float unused(float x) { return x; }
void main()
{
    /* 😀 é */ float wasted = sin(uv.x);
    colour = vec4(light(uv.x), light(uv.y), 0, 1); // 😀
}
"""
HEADER = """float light(float x)
{
    return sqrt(x) * x;
}
"""


def uri(path):
    """Spelt otherwise than the server would."""
    return "file://" + quote(str(path), safe="/+").replace("%C3%A9", "%c3%a9")


def place(diagnostic):
    start, end = diagnostic["range"]["start"], diagnostic["range"]["end"]
    return start["line"], start["character"], end["character"]


class Editor(Program):
    def __init__(self, test, *flags, initialize=True, **params):
        super().__init__(test, test.folder / "lsp.log", [tools.built("spvopt"), "lsp", *flags], environment(),
                         lambda stream: read_frame(stream, headers=True))
        self.ids = itertools.count(1)
        self.versions = {}
        self.heard = []
        if initialize:
            self.ask("initialize", {"rootUri": uri(test.root), "capabilities": {}, **params})
            self.tell("initialized", {})

    def send(self, message):
        self.stdin.write(frame(message, headers=True))
        self.stdin.flush()

    def tell(self, method, params=None):
        self.send(notification(request(method, params)))

    def until(self, condition):
        while True:
            self.heard.append(json.loads(self.read().decode("utf-8")))
            if condition(self.heard[-1]):
                return self.heard[-1]

    def begin(self, method, params=None):
        number = next(self.ids)
        self.send(request(method, params, number))
        return number

    def reply(self, number):
        return self.until(lambda message: message.get("id") == number and "method" not in message)

    def ask(self, method, params=None):
        return self.reply(self.begin(method, params))

    def about(self, path, method, **params):
        return self.ask(f"textDocument/{method}", {"textDocument": {"uri": uri(path)}, **params})["result"]

    def open(self, path, text=None):
        self.versions[path] = 1
        self.tell("textDocument/didOpen", {"textDocument": {"uri": uri(path), "languageId": "glsl", "version": 1,
                                                            "text": path.read_text() if text is None else text}})

    def edit(self, path, text):
        self.versions[path] += 1
        self.tell("textDocument/didChange", {"textDocument": {"uri": uri(path), "version": self.versions[path]},
                                             "contentChanges": [{"text": text}]})

    def save(self, path, text):
        self.edit(path, text)
        save(path, text)
        self.tell("textDocument/didSave", {"textDocument": {"uri": uri(path)}})

    def close(self, path):
        self.tell("textDocument/didClose", {"textDocument": {"uri": uri(path)}})

    def diagnostics(self, path):
        """As the editor shows them once the file's build is done, which a request waits for."""
        self.about(path, "codeLens")
        return self.shown()[uri(path)]

    def shown(self):
        return {message["params"]["uri"]: message["params"]["diagnostics"] for message in self.heard
                if message.get("method") == "textDocument/publishDiagnostics"}

    def lenses(self, path):
        return {place(lens)[0]: lens["command"]["title"] for lens in self.about(path, "codeLens")}


class LspTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.folder = self.folder.resolve()
        self.root = self.folder / "my game+ #é"
        self.shader = save(self.root / "post/a.frag", SHADER)
        self.header = save(self.root / "lib/light é.glsl", HEADER)


class WithGlslang(LspTest):
    def check_counts_and_hints(self, editor):
        tools.require("glslang", "15")  # older ones give an include's lines to the shader
        editor.open(self.shader)
        [hint] = editor.diagnostics(self.shader)
        self.assertEqual((hint["message"], hint["severity"], hint["tags"], place(hint)),
                         ("`wasted` optimized away", HINT, [1], (8, 21, 27)))
        whole = {"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}}
        [inlay] = editor.about(self.shader, "inlayHint", range={"start": {"line": 9}, "end": {"line": 9}})
        lenses = editor.lenses(self.shader)
        self.assertEqual(lenses[5], "no instructions")

        module = self.folder / "a.spv"
        tools.run(tools.tool("glslang"), "-V", "--target-env", "vulkan1.2", self.shader, "-o", module)
        total = spirv.Module(spvopt.optimize(module.read_bytes(), "-O")).real_instruction_count()
        self.assertEqual(lenses[6], f"{total - 4} instructions, {total} with what it inlines")
        self.assertEqual(inlay["position"], {"line": 9, "character": 56})
        hover = editor.about(self.shader, "hover", position={"line": 9, "character": 5})
        self.assertEqual(hover["contents"]["value"], f"This line: {inlay['label']}\nmain: {lenses[6]}")
        self.assertIsNone(editor.about(self.shader, "hover", position={"line": 4000, "character": 0}))

        editor.open(self.header)
        self.assertEqual(editor.lenses(self.header), {0: "4 instructions in 2 inlined copies (in a.frag)"})
        self.assertEqual([(hint["position"]["line"], hint["label"])
                          for hint in editor.about(self.header, "inlayHint", range=whole)], [(2, "4 instructions")])

    def test_counts_and_hints(self):
        self.check_counts_and_hints(Editor(self))

    def test_counts_and_hints_from_a_daemon_though_it_publishes_stripped_modules(self):
        save(self.folder / "token", "a-token-for-this-test-0123\n")
        daemon = self.start_daemon("--listen=tcp://127.0.0.1:0", f"--token-file={self.folder}/token", listen=False)
        editor = Editor(self, f"--connect={daemon.address}", "--token-file=token", "--debug-info=strip")
        self.check_counts_and_hints(editor)
        self.assertNotIn("window/showMessage", [message.get("method") for message in editor.heard])

    def test_errors_follow_the_unsaved_text(self):
        editor = Editor(self)
        editor.open(self.shader, SHADER.replace("sin(uv.x)", "oops").replace("\n", "\r\n"))
        [error] = editor.diagnostics(self.shader)
        self.assertEqual((error["severity"], error["message"], place(error)),
                         (ERROR, "'oops' : undeclared identifier", (8, 30, 34)))
        self.assertEqual(editor.lenses(self.shader), {})
        editor.edit(self.shader, SHADER.replace("= sin(uv.x);", "; colour.x = wasted;"))
        warnings = [each for each in editor.diagnostics(self.shader) if each["severity"] == WARNING]
        self.assertEqual([(each["code"], place(each)) for each in warnings], [("uninitialized-read", (8, 21, 27))])
        self.assertEqual(self.shader.read_text(), SHADER)

    @unittest.skipUnless(SYSTEM_GLSLANG.exists(), "the system has no glslang")
    def test_warnings_find_their_file_though_debians_glslang_garbles_its_accent(self):
        editor = Editor(self, f"--compiler={SYSTEM_GLSLANG} -V -gVS {{input}} -o {{output}}")
        editor.open(self.shader, "#version 460\nlayout(location = 0) out float colour;\n"
                                 "void main()\n{\n    float unset;\n    colour = unset;\n}\n")
        warnings = [each for each in editor.diagnostics(self.shader) if each["severity"] == WARNING]
        self.assertEqual([place(each) for each in warnings], [(5, 13, 18)])

    def test_an_include_is_checked_through_a_shader_that_is_not_open(self):
        editor = Editor(self)
        editor.open(self.header, HEADER.replace("* x", "* y"))
        [error] = editor.diagnostics(self.header)
        self.assertEqual(place(error), (2, 21, 22))
        [pointer] = editor.shown()[f"file://{quote(str(self.shader))}"]
        self.assertEqual((place(pointer)[0], pointer["message"]), (2, f"in light é.glsl:3: {error['message']}"))
        self.assertEqual(pointer["relatedInformation"][0]["location"],
                         {"uri": uri(self.header), "range": error["range"]})
        editor.close(self.header)
        editor.ask("shutdown")
        self.assertEqual([each for each in editor.shown().values() if each], [])

    def test_an_include_that_changes_on_disk(self):
        save(self.header, HEADER.replace("* x", "* y"))
        editor = Editor(self)
        editor.open(self.shader)
        self.assertEqual(editor.diagnostics(self.shader)[0]["severity"], ERROR)
        closed = f"file://{quote(str(self.header))}"
        self.assertEqual(len(editor.shown()[closed]), 1)
        save(self.header, HEADER)
        editor.until(lambda _: not any(each["severity"] == ERROR for each in editor.shown()[closed]))

    def test_an_include_that_changes_while_the_kernel_drops_notices(self):
        editor = Editor(self)
        editor.open(self.shader)
        editor.diagnostics(self.shader)
        with editor.paused():
            overflow_notices(self.header.parent)
            save(self.header, HEADER.replace("sqrt", "unknown"))
        editor.until(lambda message: "unknown" in json.dumps(message))
        save(self.header, HEADER.replace("sqrt", "stranger"))
        editor.until(lambda message: "stranger" in json.dumps(message))

    def test_diagnostics_move_to_the_name_by_which_a_file_is_opened(self):
        save(self.header, HEADER.replace("* x", "* y"))
        (self.folder / "link").symlink_to(self.root)
        linked = self.folder / "link/lib" / self.header.name
        editor = Editor(self)
        editor.open(self.shader)
        editor.diagnostics(self.shader)
        editor.open(linked)
        self.assertEqual(len(editor.diagnostics(linked)), 1)
        self.assertEqual(editor.shown()[f"file://{quote(str(self.header))}"], [])

    def test_a_new_file_with_an_unsaved_include_from_a_search_path(self):
        editor = Editor(self, "-I", str(self.header.parent), "--remarks")
        editor.open(self.header, HEADER.replace("light", "renamed"))
        new = self.root / "not/yet/saved.frag"
        editor.open(new, SHADER.replace("../lib/", "").replace("light(", "renamed(")
                    .replace("in vec2 uv;", "in vec2 uv; layout(location = 1) in float spare;"))
        codes = [(each["code"], each["severity"]) for each in editor.diagnostics(new)]
        self.assertNotIn(("compile-error", ERROR), codes)
        self.assertIn(("input-removed", INFORMATION), codes)

    def test_an_include_that_climbs_past_the_root_is_not_overwritten(self):
        editor = Editor(self)
        editor.open(self.header, "unsaved")
        editor.open(self.shader, SHADER.replace("../lib", "../" * 40 + str(self.header.parent)))
        editor.diagnostics(self.shader)
        self.assertEqual(self.header.read_text(), HEADER)

    def test_saving_an_include_publishes_the_saved_text_of_each_shader(self):
        save(self.root / "post/b.frag", SHADER)
        daemon = self.start_daemon()
        subscriber = Subscriber(daemon.connect(), channel="ana")
        editor = Editor(self, f"--connect={daemon.address}", "--channel=ana", f"--root={self.root}/post")
        editor.open(self.shader, SHADER + "unsaved nonsense")
        editor.open(self.header)
        editor.save(self.header, HEADER.replace("sqrt", "tanh"))
        changes = [subscriber.until() for _ in range(2)]
        self.assertEqual(sorted((change["name"], change["ok"]) for change in changes),
                         [("a.frag", True), ("b.frag", True)])
        self.assertIn(" Tanh ", tools.disassemble(spvopt.strip(base64.b64decode(changes[0]["module"]))))

        (self.root / "post/b.frag").unlink()  # which was never open
        deletion = subscriber.until()
        self.assertEqual((deletion["name"], deletion["deleted"]), ("b.frag", True))

    def test_a_comment_silences_a_warning_though_the_module_has_no_text(self):
        editor = Editor(self, f"--compiler={tools.tool('glslang')} -V -gV {{input}} -o {{output}}")
        editor.open(self.shader, "#version 460\nlayout(location = 0) out vec2 colour;\nvoid main()\n{\n"
                                 "    float a, b;\n    colour.x = a; // spvopt: ignore uninitialized-read\n"
                                 "    colour.y = b;\n}\n")
        warnings = [each for each in editor.diagnostics(self.shader) if each["severity"] == WARNING]
        self.assertEqual([place(each)[0] for each in warnings], [6])


class WithStandIn(LspTest):
    def setUp(self):
        super().setUp()
        self.compiler = StandIn(self.folder)

    def test_a_result_for_older_text_is_never_shown(self):
        editor = Editor(self, self.compiler.flag)
        editor.open(self.shader, "held\n")
        process = self.compiler.held_process()
        document = {"textDocument": {"uri": uri(self.shader)}}
        cancelled, outdated = (editor.begin("textDocument/codeLens", document) for _ in range(2))
        editor.tell("$/cancelRequest", {"id": cancelled})
        self.assertEqual(editor.reply(cancelled)["error"]["code"], -32800)
        editor.edit(self.shader, "broken\nerror: the newer\n")
        self.assertEqual(editor.reply(outdated)["error"]["code"], -32801)
        self.assertEqual([each["message"] for each in editor.diagnostics(self.shader)], ["the newer"])
        self.assertEqual([message["params"]["version"] for message in editor.heard if "params" in message], [2])
        wait_until(lambda: not is_running(process))

    def test_a_save_is_published_though_the_editor_quits_at_once(self):
        daemon = self.start_daemon()
        editor = Editor(self, self.compiler.flag, f"--connect={daemon.address}")
        editor.open(self.shader, "1\n")
        editor.save(self.shader, "2\n")
        editor.tell("exit")
        editor.process.wait(tools.HANG_SECONDS)
        subscriber = daemon.connect()
        subscriber.send(request("subscribe", {"pattern": "**"}, 1))
        subscriber.receive()
        subscriber.send(request("status", None, 2))
        self.assertEqual(subscriber.receive().get("method"), "moduleChanged")

    def test_saves_are_published_again_after_the_daemon_comes_back(self):
        editor = Editor(self, self.compiler.flag, f"--connect=unix:{self.folder}/daemon.sock")
        editor.open(self.shader, "1\n")
        editor.save(self.shader, "2\n")
        editor.until(lambda message: message.get("params", {}).get("message") == "built post/a.frag")
        self.assertIn("working without it", json.dumps(editor.heard))
        editor.edit(self.shader, "3\n")
        self.assertEqual(editor.diagnostics(self.shader), [])
        subscriber = Subscriber(self.start_daemon().connect())
        change = subscriber.until()
        self.assertEqual((change["name"], tag_in(change)), ("post/a.frag", 2))
        editor.save(self.shader, "broken\nerror: oops\n")
        self.assertEqual(subscriber.until()["diagnostics"][0]["message"], "oops")

    def test_the_project_cannot_choose_the_compiler(self):
        command = f"touch {self.folder}/ran {{input}} {{output}}"
        settings = {"compiler": command, "spvopt": {"compiler": command}}
        editor = Editor(self, self.compiler.flag, initializationOptions=settings)
        editor.tell("workspace/didChangeConfiguration", {"settings": settings})
        editor.open(self.shader, "broken\nerror: from the user's compiler\n")
        self.assertEqual(editor.diagnostics(self.shader)[0]["message"], "from the user's compiler")
        self.assertFalse((self.folder / "ran").exists())

    def test_other_files_counts_are_asked_for_again(self):
        editor = Editor(self, self.compiler.flag, capabilities={"workspace": {"inlayHint": {"refreshSupport": True}}})
        editor.open(self.shader, "1\n")
        refresh = editor.until(lambda message: message.get("method") == "workspace/inlayHint/refresh")
        editor.send({"jsonrpc": "2.0", "id": refresh["id"], "result": None})
        editor.ask("shutdown")
        self.assertNotIn("error", json.dumps(editor.heard))

    def test_life_cycle_and_bad_messages(self):
        editor = Editor(self, "--stdio", self.compiler.flag, initialize=False)
        self.assertEqual(editor.ask("shutdown")["error"]["code"], -32002)
        self.assertTrue(editor.ask("initialize", {})["result"]["capabilities"]["inlayHintProvider"])
        editor.send(b"{not json")
        self.assertEqual(editor.reply(None)["error"]["code"], -32700)
        self.assertEqual(editor.ask("textDocument/rename", {})["error"]["code"], -32601)
        self.assertEqual(editor.ask("textDocument/hover", [])["error"]["code"], -32602)
        for name in ("untitled:1", "file://host/a.frag", "file:///a%00.frag", "file:///%", 7):
            for method in ("didOpen", "didChange", "didSave", "didClose"):
                editor.tell(f"textDocument/{method}", {"textDocument": {"uri": name, "text": 1}, "contentChanges": 1})
        self.assertEqual(editor.about(self.shader, "codeLens"), [])
        self.assertIsNone(editor.ask("shutdown")["result"])
        self.assertEqual(editor.ask("textDocument/hover", {})["error"]["code"], -32600)
        editor.tell("exit")
        self.assertEqual(editor.wait(), 0)

    def test_an_editor_that_stops_reading_is_not_read_from(self):
        """Each reply repeats its request's long id."""
        count, message = 400, frame(request("nothing", None, "x" * 100_000), headers=True)
        server = self.enterContext(subprocess.Popen([tools.built("spvopt"), "lsp"], stdin=subprocess.PIPE,
                                                    stdout=subprocess.PIPE, cwd=self.folder, env=environment()))
        self.addCleanup(server.kill)
        sent = []

        def send():
            for _ in range(count):
                sent.append(server.stdin.write(message))
            server.stdin.flush()

        sender = threading.Thread(target=send, daemon=True)
        sender.start()
        sender.join(0.5)  # the chance to run ahead
        for received in range(count):
            self.assertLess(len(sent) - received, 100)
            self.assertIn("error", json.loads(read_frame(server.stdout, headers=True)))
        sender.join()

    def test_it_ends_with_its_editor(self):
        editor = Editor(self, self.compiler.flag)
        editor.open(self.shader, "held\n")
        process = self.compiler.held_process()
        editor.stdin.close()
        self.assertEqual((editor.wait(), is_running(process)), (0, False))
