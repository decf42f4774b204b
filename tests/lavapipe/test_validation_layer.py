"""Ships a faulty shader, runs it under the Khronos validation layer, and symbolizes what that prints."""

import json
import re
import tempfile
import unittest
from pathlib import Path

from execution import MEMORY, driver
from support import tools

SHADER = """#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_atomic_float : require
layout(buffer_reference) buffer Values { int at[]; };
layout(binding = 0) buffer Data { Values values; float sum; int result; };
void put(int i) {
    values.at[i] = 7;
}
int get(int i) {
    return values.at[i];
}
void add() {
    atomicAdd(sum, 1.0);
}
void main() {
    put(PUT_AT);
    result = get(GET_AT);
    add();
}
"""
# What the layer says, and the function, the line and the call that it should lead to.
BAD_STORE = ("bytes written", "put", 7, 16)
BAD_LOAD = ("bytes read", "get", 10, 17)
MISSING_FEATURE = ("is using float atomics", "add", 13, 18)


def layer_environment(folder):
    """The loader finds the layer's library by a manifest that has its whole path."""
    manifests = list(tools.LAYERS_PREFIX.glob("share/vulkan/explicit_layer.d/*validation.json"))
    if not manifests or tools.VULKAN_PREFIX not in driver().parents:
        raise unittest.SkipTest("conda-forge's validation layer and lavapipe are not installed")
    manifest = json.loads(manifests[0].read_text())
    manifest["layer"]["library_path"] = str(tools.LAYERS_PREFIX / "lib" / manifest["layer"]["library_path"])
    (folder / "layer.json").write_text(json.dumps(manifest))
    return {"VK_ICD_FILENAMES": str(driver()), "VK_DRIVER_FILES": str(driver()), "VK_LAYER_PATH": str(folder),
            "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation", "VK_LAYER_LOG_FILENAME": str(folder / "log"),
            "VK_LAYER_GPUAV_ENABLE": "1", "VK_LAYER_GPUAV_SAFE_MODE": "1", "MESA_SHADER_CACHE_DISABLE": "true",
            "XDG_CACHE_HOME": str(folder)}


class ValidationLayer(unittest.TestCase):
    def symbolized_messages(self, put_at=0, get_at=1, attaches_twin=False):
        """The layer reports one bad access of an invocation."""
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            environment = layer_environment(folder)
            (folder / "a.comp").write_text(SHADER)
            spvopt = tools.built("spvopt")
            tools.run(tools.tool("glslang"), "-V", "-gVS", "--target-env", "vulkan1.2", f"-DPUT_AT={put_at}",
                      f"-DGET_AT={get_at}", "a.comp", cwd=folder)
            tools.run(spvopt, "-O", "--debug-info=split", "--symbols=symbols", "comp.spv", "-o", "a.spv", cwd=folder)
            [twin] = (folder / "symbols").iterdir()
            if attaches_twin:
                environment["TWIN_PATH"] = f"symbols/{twin.name}"
                (folder / "symbols/lookalike.dbg.spv").write_bytes(twin.read_bytes().replace(b"a.comp", b"b.comp"))
            tools.run(tools.built("run_compute"), "main", "address:0=64", "--", "a.spv", stdin=bytes(MEMORY.size),
                      cwd=folder, env=environment)
            log = (folder / "log").read_bytes()
            output = tools.run(spvopt, "symbolize", "--symbols=symbols", stdin=log, cwd=folder).stdout
        self.assertEqual(re.sub(rb"(?m)^\[spvopt\] .*\n", b"", output), log)
        return output.decode().split("Validation Error")

    def test_each_message_gets_its_line_and_its_call(self):
        self.assert_placed(self.symbolized_messages(put_at=100000), [BAD_STORE, MISSING_FEATURE])

    def test_an_attached_twin_is_told_from_a_lookalike(self):
        self.assert_placed(self.symbolized_messages(get_at=100000, attaches_twin=True), [BAD_LOAD])

    def assert_placed(self, messages, faults):
        for complaint, function, line, call in faults:
            with self.subTest(complaint=complaint):
                [found] = [text for text in messages if complaint in text]
                self.assertNotIn("ambiguous", found)
                self.assertIn(f"[spvopt]     in {function} at a.comp:{line}\n"
                              f"[spvopt]         {SHADER.splitlines()[line - 1].strip()}\n"
                              f"[spvopt]     inlined into main at a.comp:{call}\n", found)
