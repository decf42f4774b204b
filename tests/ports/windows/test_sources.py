"""build, watch and lsp, which run a compiler. Its place is taken by stand_in.c."""

import contextlib
import itertools
import json
import shutil
from urllib.parse import quote

from scratch import BEYOND_ANY_CODE_PAGE, SPVOPT, WindowsTest, has_ended, save, tag_in
from support import samples, tools
from support.daemon import frame, notification, read_frame, request, wait_until

import spvopt


class Build(WindowsTest):
    def build(self, *shaders, flags=(), status=0):
        save(self.folder / "game/shaders.json", json.dumps({"shaders": shaders}))
        return self.spvopt_json("build", "game\\shaders.json", "-o", ".\\out", "--compile-timeout=600", *flags,
                                status=status)

    def test_variants_are_built_once_and_cached_for_the_user(self):
        self.install_compiler()
        save(self.folder / "game/post/a.comp", "1\nTAG")
        shader = {"source": "post\\a.comp", "axes": {"TAG": [2, 3]}}
        first = self.build(shader)
        self.assertEqual([(each["source"], tag_in(self.folder / each["output"]), each["cached"]) for each in first],
                         [("post/a.comp", 2, False), ("post/a.comp", 3, False)])
        shutil.rmtree(self.folder / "out")
        self.assertEqual([each["cached"] for each in self.build(shader)], [True, True])
        self.assertTrue((self.folder / "local/spvopt").is_dir())

    def test_an_edit_to_an_include_is_seen(self):
        self.install_compiler()
        save(self.folder / "game/a.comp", '#include "..\\LIB\\tag.glsl"')
        for tag in (4, 5):
            save(self.folder / "lib/tag.glsl", str(tag))
            [built] = self.build({"source": "*.comp"})
            self.assertEqual(tag_in(self.folder / built["output"]), tag)

    def test_arguments_reach_a_compiler_and_a_batch_file_unchanged(self):
        self.install_compiler()
        save(self.folder / "game/a&b.comp", "echo")
        save(self.tools / "wrapper.cmd", '@"%~dp0glslangValidator.exe" %*\r\n')
        for program, value in (("glslangValidator", f'"{BEYOND_ANY_CODE_PAGE}" \\"%PATH%\\'), ("wrapper", "(a | b)")):
            [failed] = self.build({"source": "a&b.comp"}, status=1,
                                  flags=[f"--compiler={program} {{options}} {{input}} -o {{output}}", f"-DX={value}"])
            self.assertIn(json.dumps(f"-DX={value}|")[1:-1], json.dumps(failed))

    def test_a_compiler_may_write_in_the_code_page(self):
        self.install_compiler()
        name = b"C:/\xe9\xe8\xe0.comp"
        (self.tools / "1.spv").write_bytes(samples.module().replace(b"sample.comp", name))
        save(self.folder / "a.comp", "1")
        self.assertIn(name.decode("mbcs").encode() + b"\0", self.spvopt("a.comp", "-o", "-").stdout)
        (self.folder / "a.comp").write_bytes(b"quote\nERROR: " + name + b":1: it is broken\n")
        self.assertIn(f"{name.decode('mbcs')}:1: error", self.spvopt("lint", "a.comp", status=1).stderr.decode())

    def test_a_helper_keeps_a_dll_loaded(self):
        self.install_compiler("slangc.exe")
        shutil.copy(tools.built("stand_in_slang.dll"), self.tools / "slang.dll")
        save(self.folder / "game/a.comp.slang", "9\nX")
        built = self.build({"source": "a.comp.slang", "axes": {"X": [0, 1, 2]}}, flags=["-j1"])
        self.assertEqual(sorted(tag_in(self.folder / each["output"]) for each in built), [1, 2, 3])


def once_free(change, *arguments):
    """A file cannot be replaced while a compiler is reading it."""
    def succeeds():
        with contextlib.suppress(PermissionError):
            change(*arguments)
            return True
    wait_until(succeeds)


class Watch(WindowsTest):
    def setUp(self):
        super().setUp()
        self.install_compiler()
        self.start_daemon()
        self.subscription = self.enterContext(spvopt.Client(self.address).subscribe())
        self.shaders = self.folder / "shaders"

    def watch(self):
        return self.start(SPVOPT, "watch", ".\\SHADERS", "-o", "out", "--compile-timeout=600",
                          f"--connect={self.address}")

    def expect(self, name, outcome):
        """A tag, an error's message or "deleted". A save may also be built while it is half done."""
        while change := self.subscription.poll(tools.HANG_SECONDS):
            found = ("deleted" if change.deleted else samples.tag_of(change.module) if change.ok
                     else change.diagnostics[0].message)
            if (change.name, found) == (name, outcome):
                return change
        self.fail(f"{name} never became {outcome}")

    def test_saves_includes_and_errors(self):
        name = f"Post/{BEYOND_ANY_CODE_PAGE}.comp"
        save(self.shaders / name, '#include "..\\..\\LIB\\TAG.glsl"')
        header = save(self.folder / "lib/tag.glsl", "1")
        self.watch()
        self.expect(name, 1)
        save(header, "2")
        self.expect(name, 2)
        save(header, "broken")
        [error] = self.expect(name, "it is broken").diagnostics
        self.assertEqual((error.file, error.line), (header.as_posix(), 1))
        once_free(save(self.shaders / "Post/.new", "3").replace, self.shaders / name)
        self.expect(name, 3)
        once_free((self.shaders / name).unlink)
        self.expect(name, "deleted")

    def test_a_name_follows_a_change_of_case(self):
        shader = save(self.shaders / "a.comp", "4")
        self.watch()
        self.expect("a.comp", 4)
        between = shader.with_name(".between")  # Wine cannot do it in one step
        once_free(shader.rename, between)
        once_free(between.rename, shader.with_name("A.comp"))
        awaited = {("a.comp", True), ("A.comp", False)}
        while awaited:
            change = self.subscription.poll(tools.HANG_SECONDS)
            awaited.discard((change.name, change.deleted))

    def test_a_newer_save_ends_the_compiler(self):
        shader = save(self.shaders / "a.comp", "held")
        self.watch()
        pid_file = self.tools / "pid"
        wait_until(lambda: pid_file.exists() and pid_file.read_bytes().endswith(b"\n"))
        pid = int(pid_file.read_bytes())
        save(shader, "5")
        self.expect("a.comp", 5)
        wait_until(lambda: has_ended(pid))


def uri(path):
    """As Visual Studio Code spells it."""
    return f"file:///{path.drive[0].lower()}%3A{quote(path.as_posix()[2:])}"


class Lsp(WindowsTest):
    def send(self, message):
        self.server.stdin.write(frame(message, headers=True))
        self.server.stdin.flush()

    def until(self, condition):
        return next(filter(condition, (json.loads(self.server.read()) for _ in itertools.count())))

    def open(self, name, text):
        self.send(notification(request("textDocument/didOpen", {
            "textDocument": {"uri": name, "languageId": "glsl", "version": 1, "text": text}})))

    def errors(self, name):
        def is_wanted(message):
            return message.get("params", {}).get("uri") == name and message["params"].get("diagnostics")
        return [each["message"] for each in self.until(is_wanted)["params"]["diagnostics"]]

    def test_unsaved_text_and_each_spelling_of_a_uri(self):
        self.install_compiler()
        shader = save(self.folder / "Game/a.comp", "1")
        other = save(self.folder / "Game/b.comp", "1")
        header = save(self.folder / "Game/lib/b.glsl", "broken")
        self.server = self.start(SPVOPT, "lsp", "--compile-timeout=600",
                                 read=lambda stream: read_frame(stream, headers=True))
        self.send(request("initialize", {"rootUri": uri(shader.parent), "capabilities": {}}))
        self.send(notification(request("initialized", {})))
        self.open(uri(shader), '#include "lib/b.glsl"')
        self.assertEqual(self.errors(uri(header)), ["it is broken"])
        self.open(other.as_uri().replace("Game", "GAME"), "broken")
        self.assertEqual(self.errors(other.as_uri().replace("Game", "GAME")), ["it is broken"])
        self.send(request("shutdown", id=2))
        self.until(lambda message: message.get("id") == 2)
        self.send(notification(request("exit")))
        self.assertEqual(self.server.wait(), 0)
