"""`watch` and `lsp` with a manifest."""

import base64
import json

import test_lsp
from permutations.project import SHADER, stored
from support import tools
from support.daemon import ScratchTest, request
from support.live import Subscriber, Watch, save

AXES = {"A": [1, 2, 3], "B": [1, 2, 3, 4]}
BROKEN_IF_A_IS_2 = "#define BASE 1000\n#if A == 2\nfloat x = absent;\n#endif\n"


def value_in(change):
    return stored(base64.b64decode(change["module"])) if "module" in change else None


class ManifestTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.folder = self.folder.resolve()
        self.root = self.folder / "my game"
        self.shader = save(self.root / "fx/a.comp", SHADER)
        self.include = save(self.root / "inc/lib/base.glsl", "#define BASE 1000\n")
        self.manifest({"source": "fx/*.comp", "axes": AXES})

    def manifest(self, *shaders):
        save(self.root / "shaders.json",
             json.dumps({"include": "inc", "options": {"specConstants": {"7": 0}}, "shaders": shaders}))

    def subscribe(self, daemon, pattern):
        """Returns once the daemon has the subscription."""
        client = daemon.connect()
        subscriber = Subscriber(client, pattern)
        self.assertIn("matched", client.receive()["result"])
        return subscriber


class Watching(ManifestTest):
    def watch(self, *flags):
        return Watch(self, self.folder, "my game/shaders.json", *flags)

    def test_subscribed_variants_go_first(self):
        daemon = self.start_daemon()
        self.subscribe(daemon, "fx/a.comp@A=2,*")
        engine = self.subscribe(daemon, "fx/a.comp@A=3,B=2")
        self.assertEqual(daemon.connect().ask(request("subscriptions", {"channel": "other"}))["result"],
                         {"patterns": []})
        watch = self.watch("-j1", f"--connect={daemon.address}")
        self.assertEqual(value_in(engine.until()), 1320)
        watch.until(lambda build: build["defines"] == {"A": 3, "B": 4})
        with watch.paused():
            save(self.include, "#define BASE 2000\n")
        order = [tuple(watch.build()["defines"].values()) for _ in range(12)]
        self.assertEqual(order[:5], [(3, 2), (2, 1), (2, 2), (2, 3), (2, 4)])
        self.assertEqual(len(set(order)), 12)
        self.assertEqual(value_in(engine.until()), 2320)

    def test_an_error_under_one_macro_is_no_success(self):
        save(self.include, BROKEN_IF_A_IS_2)
        watch = self.watch("-o", "out")
        builds = [watch.build() for _ in range(12)]
        self.assertEqual({build["defines"]["A"] for build in builds if not build["ok"]}, {2})
        self.assertEqual(stored((self.folder / "out/fx/a.comp@A=3,B=1.spv").read_bytes()), 1310)
        watch.stop()
        self.assertEqual(watch.log().count("error: 'absent'"), 1)
        self.assertRegex(watch.log(), "base.glsl:3: note: fails in 4 of 12 variants, all with A=2.*\n"
                                      "failed fx/a.comp: 4 of 12 variants")

    def test_spec_axes_compile_once(self):
        self.manifest({"source": "fx/a.comp", "specAxes": {"7": [1, 2, 3]}})
        watch = self.watch("-j1", "-o", "out")
        builds = [watch.build() for _ in range(3)]
        self.assertEqual([build["compilerMs"] > 0 for build in builds], [True, False, False])
        self.assertEqual([stored((self.folder / build["output"]).read_bytes()) for build in builds], [1001, 1002, 1003])

    def test_it_follows_the_manifest_and_its_patterns(self):
        self.manifest({"source": "fx/**.comp", "axes": {"A": [1, 2]}})
        daemon = self.start_daemon()
        engine = self.subscribe(daemon, "**")
        watch = self.watch("-j1", f"--connect={daemon.address}")
        watch.until(lambda build: build["name"] == "fx/a.comp@A=2")
        other = save(self.root / "fx/new/b.comp", SHADER)
        self.assertEqual([watch.build()["name"] for _ in range(2)], ["fx/new/b.comp@A=1", "fx/new/b.comp@A=2"])

        save(self.root / "shaders.json", '{"shaders":\n[}')
        save(self.include, "#define BASE 2000\n")
        engine.until(lambda change: value_in(change) == 2200)
        self.manifest({"source": "fx/**.comp", "axes": {"A": [1, 3]}})
        engine.until(lambda change: change["name"] == "fx/a.comp@A=2" and change.get("deleted"))
        watch.until(lambda build: build["name"] == "fx/new/b.comp@A=3")
        other.unlink()
        engine.until(lambda change: change["name"] == "fx/new/b.comp@A=3" and change.get("deleted"))

    def test_it_does_not_start_with_a_wrong_manifest(self):
        self.manifest({"source": "absent.frag"})
        result = tools.run(tools.built("spvopt"), "watch", "shaders.json", cwd=self.root, check=False)
        self.assertEqual((result.returncode, result.stderr),
                         (2, b"spvopt: error: shaders.json:1: there is no file absent.frag\n"))


class Editing(ManifestTest):
    def messages(self, editor, path, condition):
        """Waits for the diagnostics whose messages meet the condition."""
        def messages_in(message):
            return [each["message"] for each in message["params"]["diagnostics"] if each["severity"] == test_lsp.ERROR]

        return messages_in(editor.until(lambda message: message.get("method") == "textDocument/publishDiagnostics"
                                        and message["params"]["uri"] == test_lsp.uri(path)
                                        and condition(messages_in(message))))

    def test_errors_come_from_any_variant(self):
        editor = test_lsp.Editor(self)
        editor.open(self.include, BROKEN_IF_A_IS_2)
        self.assertEqual(self.messages(editor, self.include, lambda messages: "fails in" in "".join(messages)),
                         ["'absent' : undeclared identifier (fails in 4 of 12 variants, all with A=2)"])
        editor.edit(self.include, "#define BASE 1000\n")
        self.assertEqual(editor.diagnostics(self.include), [])

    def test_subscribers_hear_when_a_named_source_is_deleted(self):
        self.manifest({"source": "fx/a.comp", "axes": {"A": [1]}})
        daemon = self.start_daemon()
        subscriber = self.subscribe(daemon, "fx/a.comp@A=1")
        editor = test_lsp.Editor(self, f"--connect={daemon.address}")
        editor.open(self.shader)
        editor.save(self.shader, SHADER)
        self.assertTrue(subscriber.until()["ok"])
        self.shader.unlink()
        self.assertEqual(subscriber.until(lambda change: change.get("deleted"))["name"], "fx/a.comp@A=1")

    def test_the_user_chooses_the_variant_that_is_counted(self):
        text = SHADER.replace("void main() {", "void main() {\n#if B == 4\nvalue = value * value;\nreturn;\n#endif\n")
        line = text.splitlines().index("#if B == 4")
        editor = test_lsp.Editor(self)
        editor.open(self.shader, text)

        def counted_lines():
            return [hint["position"]["line"] for hint in editor.about(self.shader, "inlayHint")]

        def actions(line):
            return {action["title"]: action
                    for action in editor.about(self.shader, "codeAction", range={"start": {"line": line}})}

        self.assertNotIn(line + 1, counted_lines())
        self.assertEqual((len(actions(0)), list(actions(line)), actions(3)),
                         (5, [f"Count with B={b}" for b in (2, 3, 4)], {}))
        self.assertIsNone(editor.ask("workspace/executeCommand", actions(line)["Count with B=4"])["result"])
        self.assertIn(line + 1, counted_lines())
        lens = editor.about(self.shader, "codeLens")[0]["command"]
        self.assertEqual((lens["title"], lens["arguments"][1]),
                         ("Counting fx/a.comp@A=1,B=4 (4 of 12 variants)", "fx/a.comp@A=2,B=1"))
        self.assertIn("error", editor.ask("workspace/executeCommand", {**lens, "arguments": [str(self.shader), "x"]}))

    def test_saving_publishes_every_variant(self):
        daemon = self.start_daemon()
        engine = self.subscribe(daemon, "fx/a.comp@A=3,B=4")
        editor = test_lsp.Editor(self, f"--connect={daemon.address}")
        editor.open(self.include)
        editor.save(self.include, "#define BASE 2000\n")
        self.assertEqual(value_in(engine.until()), 2340)
        editor.until(lambda message: message.get("params", {}).get("message") == "built fx/a.comp: 12 of 12 variants")

    def test_it_follows_the_manifest(self):
        plain = save(self.root / "fx/plain.txt", SHADER.replace("BASE", "LISTED"))
        editor = test_lsp.Editor(self)
        editor.open(plain)
        self.assertEqual(editor.about(plain, "codeLens"), [])
        save(self.root / "shaders.json", '{"shaders":\n[{"source": "fx/plain.txt", "stag": "comp"}]}')
        message = editor.until(lambda message: message.get("method") == "window/showMessage")["params"]["message"]
        self.assertIn('shaders.json:2: a shader cannot have "stag"; did you mean stage?', message)
        self.manifest({"source": "fx/plain.txt", "stage": "comp"})
        self.assertIn("LISTED", self.messages(editor, plain, bool)[0])
        self.manifest({"source": "fx/plain.txt", "stage": "comp", "defines": {"LISTED": 1}})
        self.assertEqual(self.messages(editor, plain, lambda messages: not messages), [])
