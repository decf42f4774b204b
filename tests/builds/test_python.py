"""The Python client, against a real daemon and a scripted one."""

import itertools
import os
import sys
import tarfile

from builds.python_client import SOURCES, ClientTest, spvopt
from support import samples, tools
from support.mock_daemon import HANG_UP, SILENCE, MockDaemon, error

WIDE_CONSTANT = b"""
OpCapability Shader
OpCapability Int64
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %value SpecId 3
%void = OpTypeVoid
%signature = OpTypeFunction %void
%long = OpTypeInt 64 0
%value = OpSpecConstant %long 1
%main = OpFunction %void None %signature
%entry = OpLabel
OpReturn
OpFunctionEnd
"""


class Methods(ClientTest):
    def test_without_an_address_it_runs_a_daemon_and_gives_the_commands_bytes(self):
        self.write_samples({"a.spv": 1})
        [wanted] = self.spvopt_json("-Os", "--debug-info=split", "--keep-names", "a.spv", "-o", "b.spv")
        with self.client() as client:
            result = client.optimize(samples.module(1), pipeline="Os", debug_info="split", keep_names=True)
            self.assertEqual(client.info()["version"], spvopt.__version__)
            self.assertEqual(len(client.symbolize(result.debug_module, [1, 2], by="instructionIndex")), 2)
            pid = client.status()["pid"]
        self.assertEqual((result.module, result.debug_module), (self.read("b.spv"), self.read("b.dbg.spv")))
        self.assertEqual((result.code_hash, result.stats), (wanted["codeHash"], wanted["stats"]))
        self.assertRaises(ProcessLookupError, os.kill, pid, 0)

    def test_faults_are_exceptions_that_name_the_cause(self):
        client = self.client()
        with self.assertRaises(spvopt.Rejected) as caught:
            client.optimize(samples.NOT_A_MODULE)
        [diagnostic] = caught.exception.diagnostics
        self.assertEqual(str(caught.exception), f"error: {diagnostic.message} [{diagnostic.code}]")
        self.assertEqual(client.validate(samples.NOT_A_MODULE), spvopt.Verdict(False, (diagnostic,)))
        self.assertFalse(client.lint(samples.NOT_A_MODULE))
        self.assertTrue(client.validate(samples.module(), target_env="vulkan1.1"))
        self.assertRaisesRegex(spvopt.InvalidParams, "keepName", client.optimize, samples.module(), keep_name=True)
        self.assertRaises(spvopt.BuildMismatch, client.optimize, samples.module(), build_id="other")
        self.assertRaisesRegex(TypeError, "read_bytes", client.optimize, "shader.spv")
        self.assertRaisesRegex(spvopt.Unreachable, "cannot start", self.client(daemon=self.folder / "absent").status)
        for address in ("unix:", "localhost:1", "tcp://localhost", "ftp://localhost:1", "tcp://localhost:x"):
            self.assertRaisesRegex(ValueError, "HOST:PORT", spvopt.Client, address)

    def test_the_typed_options_are_the_daemons_parameters(self):
        methods = {method["name"]: method for method in self.client().call("rpc.discover")["methods"]}
        for name, options in [("optimize", spvopt.Options), ("validate", spvopt._options.CheckOptions),
                              ("lint", spvopt._options.LintOptions)]:
            wanted = {each.get("name") or each["$ref"].rpartition("/")[2] for each in methods[name]["params"]}
            self.assertEqual(set(map(spvopt._options.camel_case, options.__annotations__)), wanted - {"module"}, name)

    def test_a_64_bit_constant_keeps_every_bit(self):
        module = tools.run(tools.tool("spirv-as"), "-o", "-", "-", stdin=WIDE_CONSTANT).stdout
        result = self.client().optimize(module, pipeline="", spec_defaults={3: 2**64 - 3}, preserve_spec_constants=True)
        self.assertIn(str(2**64 - 3), tools.disassemble(result.module))

    def test_a_diagnostic_is_safe_to_print(self):
        diagnostic = spvopt.Diagnostic("warning", "c", "a\x1b[0m\né", "f", 3)
        self.assertEqual(str(diagnostic), r"f:3: warning: a\x1b[0m\né [c]")


class Batches(ClientTest):
    def test_outcomes_come_in_order_and_a_failure_is_one_jobs(self):
        client = self.client(self.start_daemon("--max-message-bytes=20000", workers=2).address)
        jobs = [samples.module(tag) for tag in range(1, 301)]
        jobs[5:8] = samples.NOT_A_MODULE, samples.module(7, 20000), spvopt.Job(samples.module(8), debug_info="keep")
        outcomes = list(client.optimize_many(jobs, debug_info="strip"))
        self.assertEqual([samples.tag_of(each.module) if isinstance(each, spvopt.Result) else type(each)
                          for each in outcomes], [1, 2, 3, 4, 5, spvopt.Rejected, spvopt.LimitPassed, *range(8, 301)])
        self.assertEqual([b"named_main" in each.module for each in outcomes[7:9]], [True, False])

    def test_an_endless_batch_is_read_as_needed_and_may_be_left(self):
        client = self.client()
        tags = itertools.count(1)
        batch = client.optimize_many(samples.module(1 + tag % 7) for tag in tags)
        for wanted in (2, 3):
            self.assertEqual(samples.tag_of(next(batch).module), wanted)
            self.assertEqual(samples.tag_of(client.optimize(samples.module(50)).module), 50)
        batch.close()
        self.assertTrue(100 < next(tags) < 1000)
        self.assertEqual(samples.tag_of(client.optimize(samples.module(60)).module), 60)

    def test_a_batch_survives_a_restart_of_the_daemon(self):
        first = self.start_daemon()

        def jobs():
            yield from map(samples.module, range(1, 20))
            first.process.kill()
            first.wait()
            self.start_daemon()
            yield from map(samples.module, range(20, 30))

        outcomes = self.client(first.address).optimize_many(jobs())
        self.assertEqual([samples.tag_of(each.module) for each in outcomes], list(range(1, 30)))


class Retries(ClientTest):
    """What is Python's own. tests/conformance/ has what all clients share."""

    def scripted_daemon(self, *script):
        self.script = list(script)
        return MockDaemon(self, "tcp", lambda _: self.script.pop(0)).address

    def test_passing_faults_are_retried(self):
        busy = [error(-32012, retryAfterMs=1)] * 4
        address = self.scripted_daemon(HANG_UP, *busy, error(-32014), {"result": "done"})
        self.assertEqual(self.client(address, retries=2).call("status"), "done")

    def test_retries_end_and_lasting_faults_get_none(self):
        for steps, retries, kind in [([error(-32014)] * 3, 2, spvopt.WorkerDied),
                                     ([HANG_UP] * 2, 1, spvopt.Unreachable),
                                     ([error(-32012)], 0, spvopt.Busy), ([error(-32013)], 5, spvopt.Unauthorized),
                                     ([error(-32012, retryAfterMs=10**9)], 5, spvopt.Busy),
                                     ([error(-32011)], 5, spvopt.LimitPassed)]:
            with self.subTest(kind), self.client(self.scripted_daemon(*steps, "spare"), retries=retries) as client:
                self.assertRaises(kind, client.status)
                self.assertEqual(self.script, ["spare"])

    def test_silence_and_absence_are_errors(self):
        self.assertRaisesRegex(spvopt.Unreachable, "no answer",
                               self.client(self.scripted_daemon(SILENCE), timeout=0.05).status)
        with self.assertRaisesRegex(spvopt.Unreachable, "absent.sock"):
            next(self.client(f"unix:{self.folder}/absent.sock").optimize_many([samples.module()]))


class Packaging(ClientTest):
    def test_pip_installs_the_source_archive_without_a_network(self):
        tools.run(sys.executable, "-B", "-c", f"import backend; backend.build_sdist({str(self.folder)!r})", cwd=SOURCES)
        archive = self.folder / f"spvopt-{spvopt.__version__}.tar.gz"
        with tarfile.open(archive) as contents:
            self.assertIn(f"spvopt-{spvopt.__version__}/PKG-INFO", contents.getnames())
        tools.run(sys.executable, "-m", "pip", "--isolated", "install", "--no-index", "--no-cache-dir",
                  "--disable-pip-version-check", "--target", self.folder / "site", archive)
        script = "import importlib.metadata as m, spvopt; print(m.version('spvopt'), spvopt.__file__)"
        output = tools.run(sys.executable, "-S", "-c", script, cwd=self.folder / "site").stdout.decode()
        self.assertEqual(output.split(), [spvopt.__version__, str(self.folder / "site/spvopt/__init__.py")])
        self.assertTrue((self.folder / "site/spvopt/py.typed").exists())
