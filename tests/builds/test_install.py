"""What `cmake --install` and the .deb deliver, used from outside the checkout. The existing build is reused."""

import re
import shlex
import shutil
import sys
import unittest

from cli.command import CommandTest
from support import samples, tools

CONSUMER = tools.TESTS / "builds/consumer"


def text_of(*command, **settings):
    return tools.run(*command, **settings).stdout.decode()


class InstalledTest(CommandTest):
    def setUp(self):
        if "SPVOPT_SANITIZE:BOOL=ON" in (tools.BUILD_DIR / "CMakeCache.txt").read_text():
            raise unittest.SkipTest("a sanitized build is not for installing")
        super().setUp()

    def install(self):
        """The tree is moved afterwards, so nothing may remember where it was put."""
        tools.run(tools.tool("cmake"), "--install", tools.BUILD_DIR, "--prefix", self.folder / "first")
        return (self.folder / "first").rename(self.folder / "moved")

    def assert_usable(self, prefix):
        module = samples.module()
        wanted = self.spvopt("-O", "-", "-o", "-", stdin=module).stdout
        address = self.start_daemon().address
        [libraries] = {path.parent for path in prefix.rglob("libspvopt.a")}

        def assert_optimizes(*command, **env):
            self.assertEqual(tools.run(*command, stdin=module, cwd=self.folder, env=env).stdout, wanted, command)

        assert_optimizes(prefix / "bin/spvopt", "--connect=", "-O", "-", "-o", "-")
        assert_optimizes(sys.executable, "-Bc", "import spvopt, sys\nwith spvopt.Client('') as client:\n"
                         " sys.stdout.buffer.write(client.optimize(sys.stdin.buffer.read()).module)",
                         PYTHONPATH=str(prefix / "share/spvopt/python"), PATH=str(prefix / "bin"))

        source = shutil.copytree(CONSUMER, self.folder / "consumer")
        build = self.folder / "consumer-build"
        tools.run(tools.tool("cmake"), "-S", source, "-B", build, "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}",
                  f"-DCMAKE_MAKE_PROGRAM={tools.tool('ninja')}", f"-DSPVOPT_GLSLANG={tools.tool('glslang')}")
        log = text_of(tools.tool("ninja"), "-v", "-C", build, env={"SPVOPT_SERVER": ""})
        self.assertIn(f"{prefix}/bin/spvopt -O", log)
        self.assertNotRegex(log, r"-o with_local.*(lib|-l)(uv|cjson|llhttp)[. ]")
        self.assertIsNone(tools.validation_error((build / "shaders/sky.frag.spv").read_bytes(), "vulkan1.2"))
        for library in ("spvopt", "static", "local", "local_static"):
            assert_optimizes(build / f"with_{library}", address)

        def build_with_pkg_config(*query):
            flags = shlex.split(text_of(tools.tool("pkg-config"), "--cflags", "--libs", *query,
                                        env={"PKG_CONFIG_PATH": str(libraries / "pkgconfig")}))
            if "--static" in query:
                flags[flags.index("-lspvopt")] = "-l:libspvopt.a"
            tools.run("cc", source / "main.c", "-o", build / "plain", *["-DUSES_CLIENT"] * ("spvopt" in query), *flags)
            return build / "plain"

        for package in ("spvopt", "spvopt-local"):
            assert_optimizes(build_with_pkg_config(package), address, LD_LIBRARY_PATH=str(libraries))
        assert_optimizes(build_with_pkg_config("--static", "spvopt"), address)


class Install(InstalledTest):
    def test_consumers_build_against_a_moved_prefix(self):
        prefix = self.install()
        self.assert_usable(prefix)
        for path in [*prefix.rglob("*.cmake"), *prefix.rglob("*.pc")]:
            self.assertNotIn(str(tools.ROOT), path.read_text(), path)

    def test_the_manual_and_completion_have_every_flag_of_help(self):
        share = self.install() / "share"
        for program in ("spvopt", "spvoptd"):
            flags = self.flags_in_help(program)
            self.assertGreater(len(flags), 20)
            page = tools.run(tools.tool("groff"), "-man", "-ww", "-Tascii", "-P-cbou", share / f"man/man1/{program}.1")
            self.assertEqual(page.stderr, b"")
            fish = (share / f"fish/vendor_completions.d/{program}.fish").read_text().replace(" -l ", " --")
            for text in (page.stdout.decode(), " ".join(self.complete(share, program, "--")), fish,
                         (share / f"zsh/site-functions/_{program}").read_text()):
                self.assertEqual(flags - set(re.findall(r"--[\w-]+", text)), set(), text)
        self.assertEqual(self.complete(share, "spvopt", "sym"), ["symbolize"])
        self.assertEqual(self.complete(share, "spvopt", "-O", "--debug-i"), ["--debug-info="])
        self.assertEqual(self.complete(share, "spvopt", "--debug-info", "=", "s"), ["strip", "split"])
        self.assertEqual(self.complete(share, "spvopt", "-O", "sym"), [])  # which leaves it to the files
        for command in ("validate", "lint", "report", "symbolize", "status", "watch", "lsp"):
            self.assertEqual(self.flags_in_help("spvopt", command),
                             {flag.rstrip("=") for flag in self.complete(share, "spvopt", command, "--")})
        self.assertEqual(self.complete(share, "spvopt", "watch", "-D"), ["-D"])

    def flags_in_help(self, program, *command):
        return set(re.findall(r"(?m)^  (?:-\w, )?(--[\w-]+)", text_of(tools.built(program), *command, "--help")))

    def complete(self, share, *words):
        script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); "_$1"; echo "${COMPREPLY[@]}"'
        return text_of("bash", "-c", script, share / "bash-completion/completions" / words[0], *words).split()


class DebianPackage(InstalledTest):
    def test_consumers_build_against_the_unpacked_package(self):
        tools.tool("dpkg-shlibdeps")
        self.install()
        tools.run(tools.tool("cpack"), "--config", tools.BUILD_DIR / "CPackConfig.cmake", "-B", self.folder / "deb")
        # Other tests install too, but only into their own folders.
        self.assertNotRegex((tools.BUILD_DIR / "install_manifest.txt").read_text(), r"(?m)^/usr/|/_CPack_Packages/")
        [package] = (self.folder / "deb").glob("spvopt_*.deb")
        tools.run("dpkg-deb", "--extract", package, self.folder / "root")
        prefix = self.folder / "root/usr"
        self.assert_usable(prefix)

        depends = text_of("dpkg-deb", "--field", package, "Depends")
        for library in ("libc6", "libcjson1", "libssl3", "libuv1"):
            self.assertIn(library, depends)
        self.assertNotIn("-dev", depends)
        for name in ("man/man1/spvoptd.1.gz", "zsh/vendor-completions/_spvopt", "doc/spvopt/copyright",
                     "spvopt/bazel/defs.bzl", "spvopt/python/pyproject.toml"):
            self.assertTrue((prefix / "share" / name).is_file(), name)
