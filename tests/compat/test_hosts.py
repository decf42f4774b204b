"""The library in programs that were written for SPIRV-Tools."""

from __future__ import annotations

import re
from pathlib import Path

from common import SHADERS, CompatTest, conda_file, skip_if_sanitized
from support import tools


class HostTest(CompatTest):
    def setUp(self) -> None:
        skip_if_sanitized()
        super().setUp()


class Preloading(HostTest):
    def compile(self, *command: str | Path, preload: bool = True) -> bytes:
        result = tools.run(*command, "-o", self.folder / "out.spv", cwd=SHADERS,
                           env={"LD_PRELOAD": str(tools.built("libspvopt-compat.so")) if preload else ""})
        self.assertEqual(result.stderr, b"")
        return bytes(self.read("out.spv"))

    def assert_spvopt_compiles(self, *command: str | Path) -> bytes:
        """spvopt numbers ids in an order of its own, so only its own output comes back from it unchanged."""
        ours = self.compile(*command)
        theirs = self.compile(*command, preload=False)
        self.assert_valid(ours)
        self.assertEqual(self.reference(ours), ours)
        self.assertNotEqual(self.reference(theirs), theirs)
        self.assertNotIn("OpFunctionCall", tools.disassemble(ours))
        return ours

    def test_glslang(self) -> None:
        glslang: list[str | Path] = [conda_file("compilers/bin/glslang"), "--target-env", "vulkan1.2", "--quiet"]
        self.assertEqual(self.assert_spvopt_compiles(*glslang, "-Os", "unused.frag"),
                         self.reference(self.compiled("unused.frag"), "-Os"))
        for name in ["material.frag.hlsl", "chosen.frag.hlsl", "interpolated.frag.hlsl", "empty.geom.hlsl"]:
            self.assert_spvopt_compiles(*glslang, "-D", "-e", "main", name)

    def test_glslc(self) -> None:
        glslc: list[str | Path] = [conda_file("shaderc/bin/glslc"), "--target-env=vulkan1.2"]
        plain = self.compile(*glslc, "-g", "-O0", "unused.frag", preload=False)
        self.assertEqual(self.assert_spvopt_compiles(*glslc, "-g", "-O", "unused.frag"), self.reference(plain, "-O"))
        for flags, keeps in [("-O", False), ("-O -fpreserve-bindings", True)]:
            output = self.assert_spvopt_compiles(*glslc, *flags.split(), "unused.frag")
            self.assertEqual("Binding 1" in tools.disassemble(output), keeps)
        for name in ["material.frag.hlsl", "chosen.frag.hlsl"]:
            self.assert_spvopt_compiles(*glslc, "-O", "-fshader-stage=frag", name)


class Linking(HostTest):
    def names(self, library: Path, *flags: str) -> set[str]:
        listing = tools.run(tools.tool("nm"), "--extern-only", "--format=just-symbols", *flags, library).stdout
        return set(listing.decode().split())

    def test_it_defines_the_public_names_and_needs_none_of_them(self) -> None:
        public = re.compile(r"spvOptimizer|_ZNK?8spvtools(9Optimizer(?!4Impl|9PassToken4Impl)|\d+Create\w+Pass)")
        wanted = set()
        for name in ["libSPIRV-Tools-opt.so", "libSPIRV-Tools.so"]:
            wanted |= set(filter(public.match, self.names(conda_file(f"compilers/lib/{name}"), "-D", "--defined-only")))
        self.assertGreater(len(wanted), 120)
        for name, *flags in [("libspvopt-compat.so", "-D"), ("libspvopt-compat.a",)]:
            defined = self.names(tools.built(name), *flags, "--defined-only")
            self.assertEqual(wanted - defined, set())
            self.assertEqual([name for name in defined if not public.match(name)], [])
            self.assertEqual([name for name in self.names(tools.built(name), *flags, "--undefined-only")
                              if re.search(r"spv|^uv_|cJSON", name)], [])

    def test_one_line_of_cmake_replaces_spirv_tools_opt(self) -> None:
        cmake, build = tools.tool("cmake"), self.folder / "build"
        conda = conda_file("compilers")
        tools.run(cmake, "--install", tools.BUILD_DIR, "--prefix", self.folder / "prefix")
        # conda-forge's libraries need its own C++ library, which is newer than the system's.
        tools.run(cmake, "-S", tools.TESTS / "compat/consumer", "-B", build, "-GNinja",
                  f"-DCMAKE_PREFIX_PATH={self.folder / 'prefix'};{conda}",
                  f"-DCMAKE_EXE_LINKER_FLAGS=-L{conda}/lib -Wl,-rpath,{conda}/lib")
        tools.run(cmake, "--build", build)
        module = self.compiled("unused.frag")
        wanted = self.reference(module, "--legalize-hlsl", "-O", "--preserve-bindings", "--preserve-interface")
        engines = list(build.glob("c*_compat_*"))
        self.assertEqual(len(engines), 12)
        for engine in engines:
            with self.subTest(engine=engine.name):
                result = tools.run(engine, stdin=module)
                self.assertEqual(result.stdout, wanted)
                self.assertEqual(b"--loop-fusion is" in result.stderr, engine.name.startswith("c_"))
