"""spvopt symbolize as a filter. lavapipe/test_validation_layer.py has it read the real layer."""

import hashlib
import os
import random
import re
import signal
import subprocess

from command import CommandTest
from support import quotes, tools

SHADER = """#version 460
layout(std430, binding = 0) buffer Data { int x, y; };
void put(int value) {
    y = value; // the store
}
void main() {
    put(x);
}
"""
ADDITION = re.compile(rb"(?m)^\[spvopt\] .*\n")
PLACE = ["    in put at a.comp:4", "        y = value; // the store", "    inlined into main at a.comp:7"]


def message(instruction, stage="Compute", name=""):
    return (f"vkCmdDispatch(): Out of bounds access.\nStage = {stage}.  Global invocation ID (x, y, z) = (0, 0, 0)\n"
            f"Command buffer (0x55aa)\n\tCompute Dispatch Index 0\nShader Module {name and f'({name})'}(0xe) "
            f"(internal ID 1)\nSPIR-V Instruction: {instruction}\n(Unable to find shader source)\n\n").encode()


class LogTest(CommandTest):
    def ship(self, name="a.comp", source=SHADER, flags=("--debug-info=split",), debug="-gVS"):
        """Returns the text of the module's first store."""
        self.write(name, source.encode())
        (self.folder / "out").mkdir(exist_ok=True)
        tools.run(tools.tool("glslang"), "-V", debug, name, "-o", "in.spv", cwd=self.folder)
        self.spvopt("-O", *flags, "in.spv", "-o", f"out/{name}.spv")
        return next(text for text in quotes.of_code(self.read(f"out/{name}.spv")) if text.startswith("OpStore"))

    def filter(self, log):
        """Returns the additions, having checked that the rest is the log."""
        output = self.spvopt("symbolize", "--symbols=out", stdin=log).stdout
        self.assertEqual(ADDITION.sub(b"", output), log)
        return [line[len("[spvopt] "):].decode().rstrip("\r\n") for line in ADDITION.findall(output)]

    def start(self):
        process = subprocess.Popen([tools.built("spvopt"), "symbolize", "--symbols=out"], cwd=self.folder, bufsize=0,
                                   stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.addCleanup(process.communicate)
        return process

    def exchange(self, process, piece, ending=None):
        """Sends a piece, and reads up to its end while the pipe stays open."""
        process.stdin.write(piece)
        output = b""
        signal.alarm(tools.HANG_SECONDS)
        while not output.endswith(ending or piece):
            output += os.read(process.stdout.fileno(), 65536) or self.fail(f"it ended after {output!r}")
        signal.alarm(0)
        return output

    def test_adds_the_line_and_the_calls_right_after_the_instruction(self):
        store = self.ship()
        self.assertEqual(self.filter(message(store) * 2), [f"{store} is in out/a.comp.dbg.spv", *PLACE] * 2)
        output = self.spvopt("symbolize", "--symbols=out", stdin=message(store)).stdout
        self.assertIn(f"Instruction: {store}\n[spvopt] ".encode(), output)

    def test_every_byte_passes(self):
        store = self.ship()
        noise = random.Random(1).randbytes(300_000) + b"\0\xff\xc3\r\r\n\n"
        self.assertEqual(self.filter(b""), [])
        self.assertEqual(self.filter(noise + message(store) + noise + b"no line end")[1:], PLACE)

    def test_additions_end_as_the_line_does(self):
        log = message(self.ship()).replace(b"\n", b"\r\n")
        self.assertEqual(self.filter(log)[1:], PLACE)
        self.assertNotRegex(self.spvopt("symbolize", "--symbols=out", stdin=log).stdout, rb"[^\r]\n")

    def test_a_last_line_without_an_end(self):
        log = f"SPIR-V Instruction: {self.ship()}".encode()
        self.assertRegex(self.spvopt("symbolize", "--symbols=out", stdin=log).stdout, b"^" + log + rb"\n\[spvopt\] ")

    def test_messages_as_engines_reshape_them(self):
        text = message(self.ship())
        for log in (text.replace(b"\n", b"\n12:00:01 [vulkan] \x1b[31m"), text.replace(b"\n", b"\\n"),
                    b'{"message": "' + text.replace(b"\n", b" ") + b'"}'):
            self.assertEqual(self.filter(log + b"\n")[1:], PLACE)

    def test_a_message_anywhere_in_a_huge_line(self):
        text = message(self.ship()).replace(b"\n", b" ")
        log = b"".join(text + b"." * 4001 for _ in range(500)) + b"\n"
        self.assertEqual(self.filter(log).count(PLACE[0]), 500)

    def test_pieces_pass_at_once_and_a_message_may_come_in_pieces(self):
        store = self.ship()
        process = self.start()
        for byte in f"loading... SPIR-V Instruction: {store}".encode():
            self.assertEqual(self.exchange(process, bytes([byte])), bytes([byte]))
        self.assertIn(PLACE[0].encode(), self.exchange(process, b"\nnext", b"next"))
        process.send_signal(signal.SIGINT)
        self.exchange(process, b"the game's last words")

    def test_a_twin_that_comes_later_counts(self):
        store = self.ship()
        process = self.start()
        self.assertIn(b"a.comp:4", self.exchange(process, message(store), b"source)\n\n"))
        self.assertEqual(self.ship(source=SHADER.replace("void put", "\nvoid put")), store)
        self.assertIn(b"a.comp:5", self.exchange(process, message(store), b"source)\n\n"))

    def test_several_modules_are_ambiguous_until_the_message_tells_them_apart(self):
        store = self.ship()
        self.assertEqual(self.ship("b.comp", SHADER.replace("buffer", "restrict buffer")), store)
        self.assertEqual(self.ship("c.vert"), store)
        other = [line.replace("a.comp", "b.comp") for line in PLACE]
        self.assertEqual(self.filter(message(store)), [
            f"{store} is ambiguous: it fits 2 places", "  perhaps in out/a.comp.dbg.spv", *PLACE,
            "  perhaps in out/b.comp.dbg.spv", *other])
        self.assertEqual(self.filter(message(store, stage="Vertex"))[0], f"{store} is in out/c.vert.dbg.spv")
        named = message(store, name=f"sky {hashlib.sha256(self.read('out/b.comp.spv')).hexdigest()}")
        self.assertEqual(self.filter(named)[1:], other)
        self.assertIn("fits 3 places", self.filter(named + f"SPIR-V Instruction: {store}\n".encode())[4])
        self.assertRegex(*self.filter(message(store, name="0" * 64)), "is in no module under out with the codeHash 0")

    def test_a_module_that_is_named_after_its_twin(self):
        store = self.ship()
        self.ship("b (2).comp")
        for path in ("a.comp.dbg.spv", "shaders/a.comp.dbg.spv", "C:\\game\\a.comp.dbg.spv"):
            self.assertEqual(self.filter(message(store, name=path)), [f"{store} is in out/a.comp.dbg.spv", *PLACE])
        self.assertEqual(self.filter(message(store, name="b (2).comp.dbg.spv"))[1], "    in put at b (2).comp:4")
        self.assertEqual(self.filter(message(store, name="c.dbg.spv")),
                         [f"{store} is in no module under out with the name c.dbg.spv"])
        self.assertIn("is ambiguous", self.filter(message(store, name="the sky"))[0])

    def test_many_places_are_not_listed(self):
        store = self.ship()
        twin = self.read("out/a.comp.dbg.spv")
        for letter in b"bcde":
            self.write(f"out/{letter}.dbg.spv", twin.replace(b"a.comp", b"%c.comp" % letter))
        self.assertEqual(self.filter(message(store)), [f"{store} is ambiguous: it fits more than 4 places"])

    def test_equal_stores_in_one_module_are_ambiguous(self):
        store = self.ship(source=SHADER.replace("put(x);", "int v = x; put(v);\nbarrier(); put(v);").replace(
            "buffer", "volatile buffer"))
        additions = self.filter(message(store))
        self.assertEqual(additions[0], f"{store} is ambiguous: it fits 2 places")
        self.assertEqual([line[-2:] for line in additions if "inlined into" in line], [":7", ":8"])
        self.assertIn(b"is ambiguous", self.spvopt("symbolize", "out/a.comp.spv", "--symbols=out", store).stderr)

    def test_variants_that_agree_are_one_place(self):
        store = self.ship()
        self.write("out/copy.dbg.spv", self.read("out/a.comp.dbg.spv"))
        self.assertEqual(self.filter(message(store)),
                         [f"{store} is in out/a.comp.dbg.spv, or in 1 more with the same source", *PLACE])

    def test_a_module_without_a_twin_is_a_candidate_too(self):
        store = self.ship()
        self.ship("b.comp", SHADER.replace("buffer", "restrict buffer"), flags=["--debug-info=strip"])
        additions = self.filter(message(store))
        self.assertEqual([additions[0], additions[-1]], [f"{store} is ambiguous: it fits 2 places",
                                                         "  perhaps in out/b.comp.spv, which has no lines"])

    def test_a_module_with_its_own_lines(self):
        store = self.ship(flags=[], debug="-g")
        self.assertEqual(self.filter(f"vkCreateShaderModule(): A feature is missing.\n{store}\n".encode()),
                         [f"{store} is in out/a.comp.spv", "    in main at a.comp:4", PLACE[1]])

    def test_what_is_not_placed(self):
        store = self.ship()
        for text in (f"{store}0", f"{store} 2 4", store.replace("OpStore", "OpCopyMemory")):
            self.assertEqual(self.filter(message(text)), [f"{text} is in no module under out"])
        prose = f"a dump: {store}\nvkCreateShaderModule(): OpReturn and {store} %x\n"
        self.assertEqual(self.filter(prose.encode()), [])

    def test_a_modules_text_cannot_pose_as_the_log(self):
        store = self.ship()
        self.write("out/a.comp.dbg.spv", self.read("out/a.comp.dbg.spv").replace(b"put\0", b"\n\x1b\xff\0"))
        self.assertNotIn("\x1b", "".join(self.filter(message(store))))

    def test_the_log_outlasts_a_bad_folder_or_file(self):
        store = self.ship()
        log = message(store)
        result = self.spvopt("symbolize", "--symbols=missing", stdin=log, status=2)
        self.assertEqual((ADDITION.sub(b"", result.stdout), result.stderr.count(b"cannot read the folder")), (log, 1))
        twin = self.read("out/a.comp.dbg.spv")
        self.write("out/cut.dbg.spv", twin[:len(twin) // 2 + 1])
        result = self.spvopt("symbolize", "--symbols=out", stdin=log)
        self.assertIn(b"cut.dbg.spv is not a SPIR-V module", result.stderr)
        self.assertIn(PLACE[0].encode(), result.stdout)
