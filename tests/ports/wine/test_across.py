"""The Windows build under Wine, together with the build for Linux."""

import os
import re
import shutil
import signal
import zipfile
from pathlib import Path

from lavapipe.execution import driver
from ports import same_bytes
from support import samples, shader, spvopt, tools
from support.daemon import (TOKEN, Client, ScratchTest, certificate, frame, notification,
                            optimize_request, read_frame, request, wait_until)
from support.live import Program, environment, save

WINDOWS_BUILD = tools.ROOT / "build-windows"
SCHEMES = ["tcp", "tls", "http", "https"]


def on_windows(path):
    return f"Z:{path}"


class WindowsProgram(Program):
    def __init__(self, test, name, *arguments, env=None, **keywords):
        super().__init__(test, test.folder / f"{name}.log", ["wine", WINDOWS_BUILD / f"{name}.exe", *arguments],
                         {**os.environ, **(env or {})}, **keywords)

    def press_control_c(self):
        self.process.send_signal(signal.SIGINT)

    def stop(self):
        self.process.kill()
        self.wait()
        self.stdin.close()


class Across(ScratchTest):
    def test_it_gives_the_same_bytes(self):
        same_bytes.check(self, "wine", WINDOWS_BUILD / "optimize_files.exe")

    def test_files_on_a_share(self):
        """Wine takes a folder of its prefix for a server."""
        server = Path(os.environ["WINEPREFIX"], "dosdevices/unc/studio")
        save(server / "art/in/a.spv", samples.module(3))
        self.addCleanup(shutil.rmtree, server)
        save(server / "art/in/shaders.json", '{"shaders": [{"source": "*.spv"}]}')
        for arguments in (["-O", r"\\studio\art\in", "-o", "//studio/art/optimized/"],
                          ["build", r"\\studio\art\in\shaders.json", "-o", r"\\studio\art\built"]):
            tools.run("wine", WINDOWS_BUILD / "spvopt.exe", *arguments, env={"XDG_CACHE_HOME": "//studio/art/cache"})
        self.assertEqual([samples.tag_of((server / "art" / name / "a.spv").read_bytes())
                          for name in ("optimized", "built")], [3, 3])

    def test_a_command_on_windows_uses_a_daemon_on_linux(self):
        daemon = self.start_network_daemon(" ".join(SCHEMES))
        for tag, scheme in enumerate(SCHEMES, 1):
            trust = ["--tls-ca=cert.pem"] if scheme in ("tls", "https") else []
            made = tools.run("wine", WINDOWS_BUILD / "spvopt.exe", "-O", f"--connect={daemon.address_of(scheme)}",
                             "--token-file=token", *trust, "-", "-o", "-", stdin=samples.module(tag), cwd=self.folder)
            self.assertEqual(made.stdout, spvopt.optimize(samples.module(tag), "-O"))

    def test_a_daemon_on_windows_serves_linux_and_drains_at_control_c(self):
        for name, contents in zip(["cert.pem", "key.pem", "token"], [*certificate(), TOKEN.encode()]):
            (self.folder / name).write_bytes(contents)
        daemon = WindowsProgram(self, "spvoptd", "--workers=1", "--token-file=token", "--tls-cert=cert.pem",
                                "--tls-key=key.pem", *(f"--listen={scheme}://127.0.0.1:0" for scheme in SCHEMES))
        wait_until(lambda: daemon.log().count("listening on") == len(SCHEMES) or daemon.process.poll() is not None)
        addresses = dict(re.findall(r"listening on (?=(\w+))(\S+)", daemon.log()))
        self.assertEqual(list(addresses), SCHEMES, daemon.log())
        for tag, scheme in enumerate(SCHEMES, 1):
            made = tools.run(tools.built("spvopt"), "-O", f"--connect={addresses[scheme]}", "--token-file=token",
                             *(["--tls-ca=cert.pem"] if scheme in ("tls", "https") else []), "-", "-o", "-",
                             stdin=samples.module(tag), cwd=self.folder)
            self.assertEqual(made.stdout, spvopt.optimize(samples.module(tag), "-O"))

        client = Client(addresses["tcp"], headers=False)
        self.addCleanup(client.close)
        ours = self.start_daemon().connect().ask(request("initialize", {}))
        theirs = client.ask(request("initialize", {"token": TOKEN}))
        self.assertEqual(theirs["result"]["buildId"], ours["result"]["buildId"])

        # The answer to the last request shows that the daemon has taken those before it.
        jobs = [optimize_request(samples.growing_module(14 + id), id, pipeline="legalize-hlsl") for id in (1, 2)]
        client.send(*jobs, request("status", id=3))
        replies = []
        while not replies or replies[-1]["id"] != 3:
            replies.append(client.receive())
        daemon.press_control_c()
        while len(replies) < 3:
            replies += [reply for reply in [client.receive()] if "id" in reply]
        self.assertEqual(["result" in reply for reply in replies], [True] * 3, daemon.log())
        self.assertEqual(daemon.wait(), 0, daemon.log())
        self.assertIn("Ctrl-C", daemon.log())

    def test_the_cmake_package_in_the_zip(self):
        [path] = WINDOWS_BUILD.glob("*.zip")
        with zipfile.ZipFile(path) as archive:
            archive.extractall(self.folder)
        prefix = self.folder / path.stem
        # This CMake runs on Linux, so the command that it starts must too.
        command = (prefix / "bin/spvopt.exe").rename(prefix / "bin/command.exe")
        save(prefix / "bin/spvopt.exe", f'#!/bin/sh\nexec wine "{command}" "$@"\n').chmod(0o755)
        tools.run("cmake", "-S", tools.TESTS / "builds/consumer", "-B", self.folder, "--toolchain",
                  tools.ROOT / "packaging/windows/mingw.cmake", f"-Dspvopt_DIR={prefix}/lib/cmake/spvopt",
                  f"-DSPVOPT_GLSLANG={tools.tool('glslang')}")
        tools.run("cmake", "--build", self.folder)
        self.assertIsNone(tools.validation_error((self.folder / "shaders/sky.frag.spv").read_bytes()))
        self.assertEqual(len(list(self.folder.glob("with_*.exe"))), 4)

    def test_an_editor_on_windows_reloads_an_engine_on_linux(self):
        shaders, compiler = self.folder / "shaders", self.folder / "compiler"
        vertex = (tools.ROOT / "clients/examples/shaders/screen.vert").read_text()
        save(compiler / "vertex.spv", shader.compile_text("screen.vert", vertex))
        colours = {"red": b"\xff\0\0", "blue": b"\0\0\xff"}
        for name, colour in colours.items():
            save(compiler / f"{name}.spv", shader.compile_text(
                "screen.frag", "#version 460\nlayout(location = 0) out vec4 colour;\n"
                f"void main() {{ colour = vec4({', '.join(str(part // 255) for part in colour)}, 1); }}"))
        shutil.copy(WINDOWS_BUILD / "stand_in.exe", compiler / "glslangValidator.exe")
        shaders.mkdir()

        daemon = self.start_network_daemon("tcp")
        engine = Program(self, self.folder / "engine.log", [tools.built("hot_reload"), "frame.ppm", daemon.address],
                         environment(VK_ICD_FILENAMES=str(driver()), VK_DRIVER_FILES=str(driver())))
        editor = WindowsProgram(self, "spvopt", "lsp", f"--connect={daemon.address_of('tcp')}", "--token-file=token",
                                "--compile-timeout=600",
                                env={"WINEPATH": on_windows(compiler), "STAND_IN_FOLDER": on_windows(compiler)},
                                read=lambda stream: read_frame(stream, headers=True))

        def tell(message):
            editor.stdin.write(frame(message, headers=True))
            editor.stdin.flush()

        def write(name, text):
            save(shaders / name, text)
            document = {"uri": f"file:///z%3A{shaders}/{name}", "languageId": "glsl", "version": 1, "text": text}
            for method in ("didOpen", "didSave"):
                tell(notification(request(f"textDocument/{method}", {"textDocument": document})))

        tell(request("initialize", {"rootUri": f"file:///z%3A{shaders}", "capabilities": {}}))
        tell(notification(request("initialized", {})))
        write("screen.vert", "vertex")
        for name, colour in colours.items():
            write("screen.frag", name)
            while not engine.read().startswith(b"drew frame"):
                pass
            self.assertEqual((self.folder / "frame.ppm").read_bytes()[-3:], colour)
