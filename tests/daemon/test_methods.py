"""What initialize, optimize and status answer."""

import base64
import hashlib
import json

from support import samples, spvopt, tools
from support.daemon import ScratchTest, module_of, optimize_request, request

MODULE = samples.module()


class Methods(ScratchTest):
    def setUp(self):
        super().setUp()
        self.client = self.start_daemon().connect()

    def optimize(self, module=MODULE, **params):
        return self.client.ask(optimize_request(module, **params))

    def test_initialize_describes_the_build(self):
        result = self.client.ask(request("initialize", {"client": "test", "token": "unneeded"}))["result"]
        self.assertEqual(result["protocol"], 1)
        self.assertIn("inline", result["passes"])
        self.assertEqual(self.optimize()["result"]["buildId"], result["buildId"])
        for program in ["spvopt", "spvoptd"]:
            self.assertEqual(tools.run(tools.built(program), "--version").stdout.decode(),
                             f"{program} {result['version']} (build {result['buildId']})\n")

    def test_the_result(self):
        reply = self.optimize(name="sample")
        result = reply["result"]
        self.assertEqual(sorted(result),
                         ["buildId", "cached", "codeHash", "diagnostics", "layoutHash", "module", "stats"])
        self.assertEqual((result["cached"], result["diagnostics"]), (False, []))
        self.assertEqual(result["codeHash"], hashlib.sha256(spvopt.strip(module_of(reply))).hexdigest())
        before, after = result["stats"]["before"], result["stats"]["after"]
        self.assertEqual((before["bytes"], before["functions"]), (len(MODULE), 2))
        self.assertEqual((after["bytes"], after["functions"]), (len(module_of(reply)), 1))

    def test_parameters_mean_what_the_flags_do(self):
        for params, flags in [
            ({}, ["-O"]),
            ({"pipeline": None, "targetEnv": None}, ["-O"]),
            ({"pipeline": ""}, []),
            ({"pipeline": "inline", "validateAfterAll": True}, ["--passes=inline"]),
            ({"debugInfo": "strip", "keepNames": False}, ["-O", "--debug-info=strip"]),
            ({"debugInfo": "strip", "keepNames": True}, ["-O", "--debug-info=strip", "--keep-names"]),
        ]:
            with self.subTest(params=params):
                self.assertEqual(module_of(self.optimize(**params)), spvopt.optimize(MODULE, *flags))

    def test_bad_parameters_are_named(self):
        for params, cause in [
            ({"pipline": "O"}, '"pipline"'),
            ({"Pipeline": "O"}, '"Pipeline"'),
            ({"pipeline": ["O"]}, '"pipeline" must be a string'),
            ({"pipeline": "O\0junk"}, '"pipeline" holds a NUL'),
            ({"pipeline": "no-such-pass"}, "no-such-pass"),
            ({"name": "x" * 100_000}, '"name" is longer'),
            ({"debugInfo": "most"}, "keep|lines|strip|split"),
            ({"keepNames": 1}, '"keepNames" must be true or false'),
            ({"module": None}, '"module" is missing'),
            ({"module": [1, 2]}, "base64"),
            ({"module": "AAAA*AAA"}, "offset 4"),
        ]:
            with self.subTest(cause=cause):
                message = optimize_request(MODULE)
                message["params"] |= params
                self.assert_error(self.client.ask(message), -32602, cause)

    def test_base64_as_other_libraries_write_it(self):
        expected = module_of(self.optimize())
        plain = json.dumps(optimize_request(MODULE)).encode()
        escaped = plain.replace(b"/", b"\\/").replace(b"+", b"\\u002B").replace(b"=", b"\\u003d")
        self.assertNotEqual(escaped, plain)
        wrapped = request("optimize", {"module": base64.encodebytes(MODULE).decode()})
        for message in [escaped, wrapped]:
            self.assertEqual(module_of(self.client.ask(message)), expected)

    def test_bad_modules_are_rejected_with_a_diagnostic(self):
        for module in [b"", MODULE[:-6], MODULE[:20] + b"\xff" * 7, samples.NOT_A_MODULE]:
            with self.subTest(size=len(module)):
                reply = self.optimize(module)
                self.assert_error(reply, -32010)
                diagnostic = reply["error"]["data"]["diagnostics"][0]
                self.assertEqual(diagnostic["severity"], "error")
                self.assertRegex(diagnostic["code"], r"^[a-z0-9]+(-[a-z0-9]+)*$")
        self.assertIn("result", self.optimize())
        self.assertEqual(self.client.status()["workers"]["died"], 0)

    def test_another_builds_request_is_refused(self):
        error = self.optimize(buildId="other")["error"]
        self.assertEqual(error["code"], -32015)
        self.assertIn("result", self.optimize(buildId=error["data"]["buildId"]))

    def test_status_counts(self):
        self.optimize()
        self.optimize(b"")
        status = self.client.status()
        self.assertEqual(status["jobs"], {"queued": 0, "running": 0, "done": 1, "failed": 1})
        self.assertEqual((status["requests"], status["connections"], status["draining"]), (3, 1, False))

    def test_a_module_of_64_mib(self):
        large = samples.module(9, source_bytes=64 << 20)
        output = module_of(self.optimize(large))
        self.assertGreater(len(output), 64 << 20)
        self.assertTrue(output == spvopt.optimize(large, "-O"))
