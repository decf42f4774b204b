"""Captures stepping.comp in RenderDoc on lavapipe, steps through it, and checks what the debugger shows."""
import json
import os
import struct
import tempfile
import unittest
from pathlib import Path

from support import shader, tools

HERE = Path(__file__).parent
SOURCE = shader.Shader(HERE / "stepping.comp")
SYSTEM_PYTHON = "/usr/bin/python3"
BUFFERS = struct.pack("2i", 6, 4).ljust(65536, b"\0")  # x and rounds, in the memory that run_compute.c reads


def require_renderdoc():
    """Returns the environment that selects lavapipe and turns RenderDoc's layer on."""
    if not (Path("/usr/include/renderdoc_app.h").is_file() and Path(SYSTEM_PYTHON).is_file()
            and tools.run(SYSTEM_PYTHON, "-c", "from renderdoc import InitialiseReplay", check=False).returncode == 0):
        raise unittest.SkipTest("python3-renderdoc and librenderdoc-dev are not installed")
    drivers = sorted(Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json"))
    if not drivers:
        raise unittest.SkipTest("mesa-vulkan-drivers is not installed")
    return dict.fromkeys(("VK_ICD_FILENAMES", "VK_DRIVER_FILES"), str(drivers[-1]))


def require_no_network():
    """Returns a command prefix. A captured process listens for RenderDoc's control connections on every interface."""
    prefix = [tools.tool("unshare"), "-n" if os.geteuid() == 0 else "-rn"]
    result = tools.run(*prefix, "true", check=False)
    if result.returncode != 0:
        raise unittest.SkipTest(f"cannot keep RenderDoc off the network: {result.stderr.decode().strip()}")
    return prefix


def stops_in_renderdoc(*flags, attaches_twin=True):
    environment, offline = require_renderdoc(), require_no_network()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        environment |= {"HOME": name, "MESA_SHADER_CACHE_DISABLE": "true"}  # RenderDoc writes its settings there
        tools.run(tools.built("spvopt"), *flags, "-", "-o", folder / "module.spv", stdin=SOURCE.build())
        if (twin := folder / "module.dbg.spv").exists() and attaches_twin:
            environment["TWIN_PATH"] = str(twin)
        tools.run(tools.tool("cc"), tools.TESTS / "lavapipe/run_compute.c", HERE / "capture.c", "-o", folder / "host",
                  f"-I{tools.ROOT}/clients/lib", "-Wl,--wrap=vkCreateCommandPool,--wrap=vkQueueWaitIdle",
                  "-lvulkan", "-ldl")
        tools.run(*offline, folder / "host", "main", "--", folder / "module.spv", stdin=BUFFERS,
                  env=environment | {"ENABLE_VULKAN_RENDERDOC_CAPTURE": "1", "CAPTURE_PREFIX": str(folder / "run")})
        capture, = folder.glob("*.rdc")
        output = tools.run(*offline, SYSTEM_PYTHON, HERE / "step_capture.py", capture, env=environment).stdout
    return [json.loads(line) for line in output.splitlines()]


class Stepping:
    """The marked lines assign no variable, so each variable has one right value on each visit."""

    flags = ()

    @classmethod
    def setUpClass(cls):
        cls.stops = stops_in_renderdoc(*cls.flags)

    def stops_at(self, marker):
        line, = (number for number, text in enumerate(SOURCE.text.splitlines(), 1) if text.endswith(f"// @{marker}"))
        return [stop for stop in self.stops if stop["line"] == line]

    def assert_shows(self, marker, *visits):
        shown = [{name: stop["variables"].get(name) for name in visits[0]} for stop in self.stops_at(marker)]
        self.assertEqual(shown, list(visits))

    def test_call_stacks(self):
        self.assertEqual([stop["stack"] for stop in self.stops_at("scale")], [["main", "twice", "scale"]] * 2)
        self.assertEqual([stop["stack"] for stop in self.stops_at("twice")], [["main", "twice"]])
        self.assertEqual([stop["stack"] for stop in self.stops_at("end")], [["main"]])

    def test_each_call_has_its_own_variables(self):
        self.assert_shows("scale", {"value": 6, "factor": 3, "product": 18}, {"value": 22, "factor": 5, "product": 110})
        self.assert_shows("twice", {"seed": 6, "first": 22, "second": 106})

    def test_a_dead_assignment_leaves_no_stale_value(self):
        self.assert_shows("warm", {"heat": 7})
        stop, = self.stops_at("end")
        self.assertIn(stop["variables"].get("heat"), (49, None))

    def test_an_arm_does_not_show_what_the_arm_above_assigned(self):
        self.assert_shows("else", {"mode": 10, "y": 128})

    def test_loop_variables_follow_the_iterations(self):
        pairs = ((0, 1), (1, 1), (1, 2), (2, 3))
        self.assert_shows("loop", *({"i": i, "older": older, "newer": newer, "mode": 10}
                                    for i, (older, newer) in enumerate(pairs)))
        self.assert_shows("end", {"older": 3, "newer": 5})


class Unoptimized(Stepping, unittest.TestCase):
    """The control: if this fails too, the fault is not in a pass."""


class Optimized(Stepping, unittest.TestCase):
    flags = ("-O",)

    def test_a_global_that_loses_a_store_is_shown_as_a_local(self):
        self.assert_shows("lost", {"tally": 3})
        self.assert_shows("restored", {"tally": 128})


class Shipped(Stepping, unittest.TestCase):
    """The capture has the stripped module, and the path that spvopt_attach_twin() gave it."""

    flags = ("-O", "--debug-info=split")

    def test_without_the_call_there_is_no_source(self):
        with self.assertRaisesRegex(AssertionError, "RenderDoc sees no debug info"):
            stops_in_renderdoc(*self.flags, attaches_twin=False)
