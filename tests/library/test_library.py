"""libspvopt, called by driver.c and by the manual's examples."""

import json
import os
import re
import subprocess
from dataclasses import dataclass, field

from support import samples, tools
from support.daemon import TOKEN, ScratchTest, optimize_request, request, wait_until
from support.shader import Shader, compile_text

OK, REJECTED, BAD_ARGUMENT, LIMIT_PASSED, INTERNAL_ERROR, UNAVAILABLE, DENIED = range(7)
PATIENTLY = tools.HANG_SECONDS * 1000
CONSTANTS = ["0=1", "0=2,2=true", "0=3,1=9", "1=4"]


@dataclass
class Reply:
    status: int
    error: str = ""
    hash: str = "-"
    name: str = "-"
    changed: str = "0"
    code: bytes = b""
    twin: bytes = b""
    diagnostics: list = field(default_factory=list)
    layout: str = "0 0 0 "
    interface: str = ""
    layout_hash: str = field(default="-", compare=False)  # a daemon gives it unasked


def uber_shader():
    return Shader(tools.TESTS / "cases/spec-constants-stay-open.comp").build(debug_info=True)


class LibraryTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.driver = subprocess.Popen([tools.built("library_driver")], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                       stderr=subprocess.PIPE, cwd=self.folder, text=True, errors="replace",
                                       env=os.environ | {"SPVOPT_TOKEN": ""})
        self.addCleanup(self.end_driver)

    def end_driver(self):
        """The library prints nothing, and under a sanitizer has leaked nothing."""
        self.assertEqual((*self.driver.communicate(timeout=tools.HANG_SECONDS), self.driver.returncode), ("", "", 0))

    def tell(self, *words):
        print(*("-" if word is None else word for word in words), sep="\t", file=self.driver.stdin, flush=True)
        lines = []
        while (line := self.driver.stdout.readline()) != "\n":
            self.assertTrue(line, "the driver ended")
            lines.append(line.rstrip("\n").split("\t", 1))
        return lines

    def replies(self, *words):
        replies = []
        for key, value in self.tell(*words):
            if key == "status":
                replies.append(Reply(int(value)))
            elif key == "diagnostic":
                replies[-1].diagnostics.append(value)
            else:
                setattr(replies[-1], key, bytes.fromhex(value) if key in ("code", "twin") else value)
        return replies

    def call(self, *words):
        [reply] = self.replies(*words)
        return reply

    def load(self, module):
        (self.folder / "in.spv").write_bytes(module)
        self.tell("load", "in.spv")

    def set(self, **options):
        for name, value in options.items():
            self.assertEqual(self.call("set", name, value), Reply(OK))

    def by_command(self, *flags):
        report = tools.run(tools.built("spvopt"), "--connect=", "--json", *flags, "in.spv", "-o", "out.spv",
                           cwd=self.folder).stdout
        return (self.folder / "out.spv").read_bytes(), json.loads(report)["codeHash"]


class InProcess(LibraryTest):
    def test_it_gives_what_the_command_does(self):
        self.load(uber_shader())
        self.assertEqual(self.call("optimize").code, self.by_command("-O")[0])
        self.set(pipeline="Os", debugInfo="split", keepNames="true", specConstants="0=4,2=true", rewriteLimit=1000)
        reply = self.call("optimize")
        self.assertEqual((reply.code, reply.hash),
                         self.by_command("-Os", "--debug-info=split", "--keep-names", "--specialize=0=4,2=true"))
        self.assertEqual(reply.twin, (self.folder / "out.dbg.spv").read_bytes())
        self.set(pipeline=None, debugInfo=None, keepNames=None, specConstants=None, rewriteLimit=None, codeHash="true")
        reply = self.call("optimize")
        self.assertEqual((reply.code, reply.hash), self.by_command("-O"))

    def test_a_bad_option_is_named_and_changes_nothing(self):
        self.load(samples.module())
        before = self.call("optimize")
        for name, value, cause in [("speed", "1", '"speed"'), ("pipeline", "no-such-pass", "no-such-pass"),
                                   ("debugInfo", "most", "keep|lines"), ("keepNames", "yes", "true or false"),
                                   ("maxIdBound", "-1", "whole number"), ("targetEnv", "vulkan9", "vulkan9")]:
            with self.subTest(name=name):
                reply = self.call("set", name, value)
                self.assertEqual(reply.status, BAD_ARGUMENT)
                self.assertIn(cause, reply.error)
        self.assertEqual(self.call("optimize"), before)

    def test_bad_input_is_a_result(self):
        for module in [samples.NOT_A_MODULE, b"", samples.module()[:-4]]:
            self.load(module)
            for command in ["optimize", "validate", "read"]:
                reply = self.call(command)
                self.assertEqual((reply.status, reply.code), (REJECTED, b""))
                self.assertTrue(reply.error and reply.diagnostics[0].endswith(reply.error), reply)
        self.load(samples.module())
        self.assertEqual(self.call("validate"), Reply(OK))

    def test_a_module_is_read_once_and_specialized_many_times(self):
        self.load(uber_shader())
        self.set(debugInfo="split", targetEnv="vulkan1.2")
        self.assertEqual(self.call("read"), Reply(OK))
        expected = []
        for constants in [*CONSTANTS, "0=true", "99=1", None]:
            self.set(specConstants=constants)
            expected.append((constants, self.call("optimize")))
        self.set(debugInfo="strip", targetEnv=None)
        self.load(samples.NOT_A_MODULE)
        for constants, reply in expected:
            self.assertEqual(self.call("specialize", constants), reply)
        self.assertEqual(self.call("specialize", "nonsense").status, BAD_ARGUMENT)

    def test_threads_share_a_module(self):
        self.load(uber_shader())
        self.call("read")
        self.assertEqual([reply.code for reply in self.replies("threads", *CONSTANTS)],
                         [self.by_command("-O", f"--specialize={constants}")[0] for constants in CONSTANTS])

    def test_any_allocation_may_be_refused(self):
        self.load(uber_shader())
        self.set(debugInfo="split", specConstants="99=1")
        for command in [["optimize"], ["read"], ["specialize", "0=2"]]:
            expected, refusals = self.call(*command), 0
            for count in range(10_000):
                self.tell("starve", count)
                reply = self.call(*command)
                if int(self.tell("starve", -1)[0][1]) >= 0:
                    break
                refusals += reply.status == LIMIT_PASSED
                self.assertTrue(reply.status == LIMIT_PASSED or reply == expected, (command, count, reply.error))
            self.assertEqual(reply, expected)
            self.assertGreater(refusals, 2)

    def test_the_programs_rounding_mode_changes_no_result_and_is_left_alone(self):
        source = self.folder / "sum.comp"
        source.write_text("// build: glslang -V\n#version 450\nlayout(constant_id = 0) const float A = 1;\n"
                          "layout(binding = 0) buffer B { float r; };\nvoid main() { r = A / 3.0 + 1e-9; }\n")
        self.load(Shader(source).build())
        self.set(specConstants="0=0.7")
        self.tell("round-up")
        self.assertEqual(self.call("optimize").code, self.by_command("-O", "--specialize=0=0.7")[0])
        self.assertEqual(self.tell("round-up"), [["was", "1"]])


class ThroughDaemon(LibraryTest):
    def publish(self, daemon, name, module, **params):
        publisher = daemon.connect()
        reply = publisher.ask(optimize_request(module, name=name, publish=True, **params))
        publisher.close()
        return reply

    def next_change(self):
        reply = self.call("poll", PATIENTLY)
        return reply.name, reply.status, reply.code and samples.tag_of(reply.code), reply.changed == "1"

    def test_every_address_gives_what_this_process_does(self):
        daemon = self.start_network_daemon("tcp tls http https")
        self.set(debugInfo="split", specConstants="99=1")
        for address in daemon.addresses():
            with self.subTest(address=address):
                self.tell("connect", address, TOKEN, "cert.pem" if re.match("tls|https", address) else None)
                for module in [samples.NOT_A_MODULE, uber_shader()]:
                    self.load(module)
                    self.assertEqual(self.call("ask"), self.call("optimize"))
                self.assertEqual(len(self.replies("threads", *CONSTANTS)), len(CONSTANTS))
                self.assertEqual(self.call("status"), Reply(OK))

    def test_what_stands_in_the_way_is_named(self):
        daemon = self.start_network_daemon("tcp tls http")
        self.load(samples.module())
        for address, token, status, cause in [
            ("nowhere", None, BAD_ARGUMENT, "unix:PATH"),
            ("unix:none.sock", None, UNAVAILABLE, "cannot reach"),
            (daemon.address_of("tcp"), "wrong", DENIED, "token"),
            (daemon.address_of("tls"), TOKEN, DENIED, "not trusted"),
            (daemon.address_of("http"), None, DENIED, "token"),
        ]:
            with self.subTest(address=address):
                self.tell("connect", address, token, None)
                reply = self.call("ask")
                self.assertEqual(reply.status, status)
                self.assertIn(cause, reply.error)
                wait_until(lambda: self.call("status") == Reply(status, reply.error))
        self.assertEqual(self.call("subscribe", "**", None).status, BAD_ARGUMENT)
        self.assertRegex(self.call("status").error, "HTTP cannot subscribe.*tcp://")

    def test_a_repeated_subscription_is_sent_once(self):
        daemon = self.start_daemon()
        self.load(samples.module())
        self.tell("connect", daemon.address, None, None)
        for pattern in ["a", "b", "a", "a", "b"]:
            self.assertEqual(self.call("subscribe", pattern, None).status, OK)
        wait_until(lambda: self.call("status") == Reply(OK))
        self.assertEqual(self.call("ask").status, OK)
        # initialize, two subscriptions, optimize, and this one
        self.assertEqual(daemon.connect().status()["requests"], 5)

    def test_a_frame_loop_sees_each_change_and_outlasts_the_daemon(self):
        self.tell("connect", f"unix:{self.folder}/daemon.sock", None, None)
        self.call("subscribe", "*.comp", "ann")
        self.assertEqual(self.replies("poll", 0), [])
        daemon = self.start_daemon()
        self.publish(daemon, "a.frag", samples.module(9), channel="ann")
        self.publish(daemon, "a.comp", samples.module(9), channel="bob")
        self.publish(daemon, "a.comp", samples.module(1), channel="ann")
        self.assertEqual(self.next_change(), ("a.comp", OK, 1, True))
        self.publish(daemon, "a.comp", samples.module(1, source_bytes=8), channel="ann")
        self.assertEqual(self.next_change(), ("a.comp", OK, 1, False))

        error = {"severity": "error", "code": "compile", "message": "no such name", "file": "a.comp", "line": 3}
        daemon.connect().ask(request("publishFailure", {"name": "a.comp", "channel": "ann", "diagnostics": [error]}))
        reply = self.call("poll", PATIENTLY)
        self.assertEqual((reply.status, reply.error, reply.code, reply.diagnostics),
                         (REJECTED, "no such name", b"", ["0 compile a.comp:3:0 no such name"]))

        daemon.process.kill()
        daemon.wait()
        wait_until(lambda: self.call("status").status == UNAVAILABLE)
        daemon = self.start_daemon()
        self.publish(daemon, "a.comp", samples.module(1), channel="ann")
        self.assertEqual(self.next_change(), ("a.comp", OK, 1, False))
        self.publish(daemon, "a.comp", samples.module(2), channel="ann")
        self.assertEqual(self.next_change(), ("a.comp", OK, 2, True))

    def test_a_program_that_has_not_polled_gets_the_newest_and_misses_no_good_module(self):
        daemon = self.start_daemon()
        self.load(samples.module())
        self.tell("connect", daemon.address, None, None)
        self.call("subscribe", "**", None)
        self.publish(daemon, "first", samples.module(1))
        self.next_change()
        for name, module in [("a", samples.module(1)), ("b", samples.module(2)), ("a", samples.module(3)),
                             ("b", samples.NOT_A_MODULE)]:
            self.publish(daemon, name, module)
            self.call("ask")  # whose answer comes after the notification
        self.assertEqual([self.next_change(), self.next_change()], [("a", OK, 3, True), ("b", REJECTED, 2, True)])
        self.assertEqual(self.replies("poll", 1), [])

    def test_reflection_is_the_same_here_and_from_a_daemon(self):
        self.load(compile_text("a.comp", """#version 460
            layout(local_size_x = 8) in;
            layout(constant_id = 3) const int COUNT = 2;
            layout(set = 1, binding = 4) uniform sampler2D unread[COUNT];
            layout(binding = 2) buffer Sums { float first; vec4 rest[]; };
            void main() { first = COUNT; }"""))
        self.assertEqual(self.call("optimize").interface, "")
        self.set(reflection="true", debugInfo="strip", codeHash="true")
        here = self.call("optimize")
        self.assertEqual(here.interface.split("; "), [
            "main comp 8", "0 sampler2D unread[2] 1 4 1",
            "0 Sums Sums 0 2 7 16 used, 7 float first 0, 7 vec4 rest[0] 16",
            "4 int COUNT 3 used"])
        self.tell("connect", self.start_daemon().address, None, None)
        there = self.call("ask")
        self.assertEqual((there, there.layout_hash, len(here.layout_hash)), (here, here.layout_hash, 64))

    def test_a_layout_is_compared_with_the_last_one_that_was_polled(self):
        def poll_after(*modules):
            for module in modules:
                self.publish(daemon, "a", module, debugInfo="strip")
                self.call("ask")  # whose answer comes after the notification
            reply = self.call("poll", PATIENTLY)
            self.assertTrue(reply.code and reply.interface)
            return reply.changed, reply.layout

        def pushing(members, value):
            return compile_text("a.frag", f"#version 460\nlayout(push_constant) uniform P {{ float {members}; }};\n"
                                          f"layout(location = 0) out float o; void main() {{ o = {value}; }}")

        daemon = self.start_daemon()
        self.load(samples.module())
        self.tell("connect", daemon.address, None, None)
        self.call("subscribe", "**", None)
        first, wider = pushing("a, b", "a"), pushing("a, b, c", "a")
        self.assertEqual(poll_after(first), ("1", "0 1 1 "))
        self.assertEqual(poll_after(first), ("0", "0 0 0 "))
        self.assertEqual(poll_after(wider, first), ("0", "0 0 0 "))
        self.assertEqual(poll_after(pushing("b, a", "b")), ("0", "0 0 1 `b` moved from 4 to 0; `a` moved from 0 to 4"))
        self.assertEqual(poll_after(first, wider, samples.NOT_A_MODULE),
                         ("1", "0 1 1 `a` moved from 4 to 0; `b` moved from 0 to 4; `c` added at 8"))
        daemon.connect().ask(request("unpublish", {"name": "a"}))
        deletion = self.call("poll", PATIENTLY)
        self.assertEqual((deletion.status, deletion.code, deletion.layout), (REJECTED, b"", "1 0 0 "))
        self.assertEqual(poll_after(wider), ("1", "0 1 1 "))

    def starving(self, *for_good):
        """Refuses the first allocation of one round, the second of the next, and so on until none is left to refuse."""
        for count in range(10_000):
            self.tell("starve", count, *for_good)
            yield count
            if int(self.tell("starve", -1)[0][1]) >= 0:
                break
        self.assertGreater(count, 4)

    def test_refused_allocations_cost_at_most_the_call(self):
        daemon = self.start_network_daemon("http tls")
        self.load(uber_shader())
        self.set(debugInfo="split", specConstants="99=1", reflection="true")
        expected = self.call("optimize")
        for address, authority in [(daemon.address, None), (daemon.address_of("http"), None),
                                   (daemon.address_of("tls"), "cert.pem")]:
            for for_good in [[], ["for good"]]:
                for count in self.starving(*for_good):
                    if self.tell("connect", address, TOKEN, authority) == [["client", "-"]]:
                        continue
                    reply = self.call("ask")
                    self.assertTrue(reply == expected or reply.status in (LIMIT_PASSED, UNAVAILABLE),
                                    (address, count, reply.error))
                self.assertEqual(reply, expected)

    def test_without_memory_there_is_no_client(self):
        self.tell("starve", 1, "for good")
        self.assertEqual(self.tell("connect", f"unix:{self.folder}/daemon.sock", None, None), [["client", "-"]])
        self.tell("starve", -1)

    def test_a_refused_allocation_loses_no_published_module(self):
        daemon = self.start_daemon()
        self.tell("connect", daemon.address, None, None)
        self.call("subscribe", "**", None)
        self.publish(daemon, "a", samples.module(1))
        self.next_change()
        for count in self.starving():
            self.publish(daemon, "a", samples.module(count + 2))
            self.assertEqual(self.next_change(), ("a", OK, count + 2, True))


class Linking(ScratchTest):
    def names_in(self, library, *flags):
        listing = tools.run(tools.tool("nm"), "--defined-only", *flags, tools.built(library)).stdout.decode()
        return {line.split()[2] for line in listing.splitlines() if len(line.split()) == 3}

    def compile(self, compiler, standard, source, *flags):
        sanitized = "SPVOPT_SANITIZE:BOOL=ON" in (tools.BUILD_DIR / "CMakeCache.txt").read_text()
        (self.folder / "example").write_text(source)
        tools.run(tools.tool(compiler), f"-std={standard}", "-Wall", "-Wextra", "-Wpedantic", "-Werror",
                  *["-fsanitize=address,undefined"] * sanitized, f"-I{tools.BUILD_DIR}/clients/lib/include",
                  "-x", "c++" if compiler == "c++" else "c", "example", "-x", "none", *flags, cwd=self.folder)

    def test_the_libraries_export_the_api_and_nothing_else(self):
        api = set(re.findall(r"SPVOPT_API [^(]*\b(spvopt_\w+)\(", (tools.ROOT / "clients/lib/spvopt.h").read_text()))
        self.assertIn("spvopt_client_poll", api)
        self.assertEqual(self.names_in("libspvopt.a", "--extern-only"), api)
        self.assertEqual(self.names_in("libspvopt.so", "--dynamic"), api)
        self.assertEqual(self.names_in("libspvopt-local.so", "--dynamic"),
                         {name for name in api if not name.startswith("spvopt_client_")})

    def test_the_in_process_part_can_neither_print_nor_exit_and_needs_no_networking(self):
        imports = tools.run(tools.tool("nm"), "-uD", tools.built("libspvopt-local.so")).stdout.decode()
        self.assertRegex(imports, r"\bmalloc\b")
        self.assertNotRegex(imports, r"\b(_?exit|abort|f?printf|f?puts|f?write|f?open|stderr|uv_\w+|cJSON\w+|SSL\w+)\b")

    def test_the_client_can_neither_print_nor_abort(self):
        imports = tools.run(tools.tool("nm"), "-uD", tools.built("libspvopt.so")).stdout.decode()
        self.assertRegex(imports, r"\buv_run\b")
        self.assertNotRegex(imports, r"\b(exit|abort|f?printf|f?puts|fwrite|stderr)\b")

    def test_the_command_loads_no_library_for_the_network(self):
        dynamic = tools.run(tools.tool("readelf"), "-d", tools.built("spvopt")).stdout.decode()
        self.assertRegex(dynamic, r"NEEDED.*libc\.")
        self.assertNotRegex(dynamic, r"NEEDED.*lib(ssl|crypto|llhttp)")

    def test_the_manuals_examples(self):
        pages = [tools.ROOT / "docs/reference/library.md", tools.ROOT / "docs/guides/engine.md"]
        program, *others = re.findall(r"(?s)```c\n(.*?)```", "".join(page.read_text() for page in pages))
        (self.folder / "in.spv").write_bytes(samples.module(5))
        for compiler, standard, library in [("cc", "c99", "libspvopt.a"), ("c++", "c++11", "libspvopt-local.so")]:
            self.compile(compiler, standard, program, tools.built(library), "-lm", f"-Wl,-rpath,{tools.BUILD_DIR}")
            tools.run("./a.out", "in.spv", "out.spv", cwd=self.folder)
            self.assertEqual(samples.tag_of((self.folder / "out.spv").read_bytes()), 5)
            (self.folder / "out.spv").unlink()
        includes = "#include <spvopt.h>\n#include <stdio.h>\n#include <string.h>\n"
        self.compile("c++", "c++11", includes + "".join(others), "-fsyntax-only")
