"""The whole way, on lavapipe: a file is saved, and the example engine's pixels change."""

import shutil
import sys

from lavapipe.execution import driver
from support import tools
from support.daemon import ScratchTest
from support.live import Program, Watch, environment, save

WHITE, RED, BLUE = b"\xff\xff\xff", b"\xff\0\0", b"\0\0\xff"


class Example(ScratchTest):
    def corner_and_centre(self):
        _, size, _, pixels = (self.folder / "frame.ppm").read_bytes().split(b"\n", 3)
        width, height = map(int, size.split())
        centre = 3 * (height // 2 * width + width // 2)
        return pixels[:3], pixels[centre:centre + 3]

    def test_an_edit_changes_the_pixels(self):
        shaders = shutil.copytree(tools.ROOT / "clients/examples/shaders", self.folder / "shaders")
        palette = (shaders / "palette.glsl").read_text()
        daemon = self.start_daemon()
        # The driver keeps memory until the process ends.
        env = environment(VK_ICD_FILENAMES=str(driver()), VK_DRIVER_FILES=str(driver()),
                          MESA_SHADER_CACHE_DISABLE="true", LSAN_OPTIONS="detect_leaks=0")
        command = [tools.built("hot_reload"), "frame.ppm", daemon.address]
        engine = Program(self, self.folder / "engine.log", command, env)
        Watch(self, self.folder, "shaders", f"--connect={daemon.address}")
        self.assertEqual(engine.read(), b"drew frame 1 into frame.ppm\n")
        self.assertEqual(self.corner_and_centre(), (WHITE, RED))

        save(shaders / "palette.glsl", f"// Only a comment.\n{palette}")
        self.assertEqual(engine.read(), b"screen.frag has the same code, so the pipeline stays\n")
        save(shaders / "palette.glsl", palette.replace("vec3(1.0, 0.0, 0.0)", "BLUE"))
        self.assertEqual(engine.read(), b"screen.frag failed to build, so the pipeline stays\n")
        self.assertIn("palette.glsl:2: 'BLUE' : undeclared identifier", engine.log())

        save(shaders / "palette.glsl", palette.replace("vec3(1.0, 0.0, 0.0)", "vec3(0.0, 0.0, 1.0)"))
        self.assertEqual(engine.read(), b"drew frame 2 into frame.ppm\n")
        self.assertEqual(self.corner_and_centre(), (WHITE, BLUE))

    def test_the_benchmark_runs(self):
        report = tools.run(sys.executable, tools.TESTS / "bench/reload.py", "--saves=1",
                           tools.ROOT / "clients/examples/shaders/screen.frag").stdout.decode()
        self.assertRegex(report, r"\nscreen\.frag +\d+( +[\d.]+){5}\n")
