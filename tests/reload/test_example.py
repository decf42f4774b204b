"""The whole way, on lavapipe: a file is saved, and the example engine's pixels change."""

import shutil
import sys

from lavapipe.execution import driver
from support import tools
from support.daemon import ScratchTest
from support.live import Program, Watch, environment, save

WHITE, RED, BLUE = b"\xff\xff\xff", b"\xff\0\0", b"\0\0\xff"
GREEN, ORANGE, BLACK = b"\0\xff\0", b"\xff\x66\0", b"\0\0\0"


class Example(ScratchTest):
    def corner_and_centre(self):
        _, size, _, pixels = (self.folder / "frame.ppm").read_bytes().split(b"\n", 3)
        width, height = map(int, size.split())
        centre = 3 * (height // 2 * width + width // 2)
        return pixels[:3], pixels[centre:centre + 3]

    def start(self, *flags):
        shaders = shutil.copytree(tools.ROOT / "clients/examples/shaders", self.folder / "shaders")
        daemon = self.start_daemon()
        # The driver keeps memory until the process ends.
        env = environment(VK_ICD_FILENAMES=str(driver()), VK_DRIVER_FILES=str(driver()),
                          MESA_SHADER_CACHE_DISABLE="true", LSAN_OPTIONS="detect_leaks=0")
        command = [tools.built("hot_reload"), *flags, "frame.ppm", daemon.address]
        engine = Program(self, self.folder / "engine.log", command, env)
        Watch(self, self.folder, "shaders", f"--connect={daemon.address}")
        self.assertEqual(engine.read(), b"drew frame 1 into frame.ppm\n")
        self.assertEqual(self.corner_and_centre(), (WHITE, RED))
        return shaders, engine

    def test_an_edit_changes_the_pixels(self):
        shaders, engine = self.start()
        palette = (shaders / "palette.glsl").read_text()
        save(shaders / "palette.glsl", f"// Only a comment.\n{palette}")
        self.assertEqual(engine.read(), b"screen.frag has the same code, so the pipeline stays\n")
        save(shaders / "palette.glsl", palette.replace("vec3(1.0, 0.0, 0.0)", "BLUE"))
        self.assertEqual(engine.read(), b"screen.frag failed to build, so the pipeline stays\n")
        self.assertIn("palette.glsl:2: 'BLUE' : undeclared identifier", engine.log())

        save(shaders / "palette.glsl", palette.replace("vec3(1.0, 0.0, 0.0)", "vec3(0.0, 0.0, 1.0)"))
        self.assertEqual(engine.read(), b"drew frame 2 into frame.ppm\n")
        self.assertEqual(self.corner_and_centre(), (WHITE, BLUE))

    def test_it_can_run_stripped_modules_with_their_twins_attached(self):
        (self.folder / "symbols").mkdir()
        self.start("--symbols=symbols")
        twins = sorted((self.folder / "symbols").iterdir())
        self.assertEqual(len(twins), 2)
        for twin in twins:
            code_hash = twin.name.removesuffix(".dbg.spv")
            found = tools.run(tools.built("spvopt"), "symbolize", code_hash, f"--symbols={twin.parent}", "OpReturn")
            self.assertRegex(found.stdout, rb"in main at .*screen\.(vert|frag)")

    def test_it_survives_changes_of_layout(self):
        shaders, engine = self.start()
        texture = "layout(binding = 1) uniform sampler2D ink;"
        push = "layout(push_constant) uniform Push { %s } push;"
        storage = "layout(binding = 2) buffer Inks { vec4 inks[]; };"
        refusal = "screen.frag needs `Inks`, which this engine lacks, so the pipeline stays"
        frames = iter(range(2, 100))
        for declarations, colour, changes, expected in [
            (texture, "texture(ink, uv)", "binding 0.1 added", GREEN),
            (texture, "vec4(uv.x < 2, 0, 0, 1)", "binding 0.1 no longer used", RED),
            (texture, "texture(ink, uv)", "binding 0.1 now used", GREEN),
            (push % "vec4 tint;", "push.tint + uv.x * 1e-9", "binding 0.1 removed; push constants added", ORANGE),
            (push % "vec4 fog, tint;", "push.tint + uv.x * 1e-9",
             "`fog` added at 0; `tint` moved from 0 to 16", ORANGE),
            # Only the names differ, so the code and the layout hash are as they were.
            (push % "vec4 tint, fog;", "push.fog + uv.x * 1e-9",
             "`tint` moved from 16 to 0; `fog` moved from 0 to 16", BLACK),
            (storage, "inks[int(uv.x)]", "push constants removed; binding 0.2 added", None),
            (storage, "inks[int(uv.y)]", None, None),
            (texture, "texture(ink, uv)", "binding 0.2 removed; binding 0.1 added", GREEN),
        ]:
            save(shaders / "screen.frag", f"#version 460\n{declarations}\nlayout(location = 0) in vec2 uv;\n"
                 f"layout(location = 0) out vec4 colour;\nvoid main() {{ colour = {colour}; }}\n")
            if changes:
                self.assertEqual(engine.read().decode(), f"screen.frag: {changes}\n")
            outcome = f"drew frame {next(frames)} into frame.ppm" if expected else refusal
            self.assertEqual(engine.read().decode(), f"{outcome}\n")
            self.assertEqual(self.corner_and_centre()[1], expected or BLACK)

        (shaders / "screen.frag").unlink()
        self.assertEqual(engine.read(), b"screen.frag was deleted, so the pipeline stays\n")

    def test_the_benchmark_runs(self):
        report = tools.run(sys.executable, tools.TESTS / "bench/reload.py", "--saves=1",
                           tools.ROOT / "clients/examples/shaders/screen.frag").stdout.decode()
        self.assertRegex(report, r"\nscreen\.frag +\d+( +[\d.]+){6}\n")
