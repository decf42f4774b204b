"""What validate and lint answer."""

import base64

from support import samples, shader, tools
from support.daemon import ScratchTest, request


class Checks(ScratchTest):
    def setUp(self):
        super().setUp()
        self.client = self.start_daemon().connect()

    def ask(self, method, module=samples.module(), **params):
        return self.client.ask(request(method, {"module": base64.b64encode(module).decode(), **params}))

    def test_the_verdict_is_a_result_from_a_worker(self):
        for method in ["validate", "lint"]:
            good = self.ask(method, targetEnv="vulkan1.3")["result"]
            self.assertEqual((good["valid"], good["diagnostics"]), (True, []))
            self.assertEqual(sorted(good), ["buildId", "diagnostics", "valid"])
            bad = self.ask(method, samples.NOT_A_MODULE)["result"]
            self.assertEqual((bad["valid"], bad["diagnostics"][0]["severity"]), (False, "error"))
        self.assertEqual(self.client.status()["jobs"]["done"], 4)

    def test_lint_takes_what_dxc_wrote_if_it_is_told(self):
        module = shader.Shader(tools.TESTS / "cases/hlsl/image-format-attribute.spvasm").build()
        verdicts = [self.ask("lint", module, unlegalized=told)["result"]["valid"] for told in (False, True)]
        self.assertEqual(verdicts, [False, True])

    def test_a_wrong_parameter_is_named(self):
        for method, params, cause in [
            ("validate", {"pipeline": "O"}, "pipeline"),
            ("validate", {"skipValidation": True}, "skipValidation"),
            ("validate", {"targetEnv": "glide"}, "glide"),
            ("lint", {"warnings": {"such-thing": "off"}}, "such-thing"),
            ("lint", {"warnings": ["all"]}, "warnings"),
            ("optimize", {"warnings": {"all": "loud"}}, "loud"),
        ]:
            with self.subTest(method=method, params=params):
                error = self.ask(method, **params)["error"]
                self.assertEqual(error["code"], -32602)
                self.assertIn(cause, error["message"])

    def test_levels_last_for_one_request(self):
        def ask(**params):
            return self.ask("optimize", specConstants={"99": 1}, **params)

        self.assertEqual(ask(warnings={"unknown-spec-id": "off"})["result"]["diagnostics"], [])
        self.assertEqual(ask(warningsAsErrors=True)["error"]["code"], -32010)
        self.assertEqual(ask()["result"]["diagnostics"][0]["severity"], "warning")

    def test_initialize_lists_the_codes(self):
        codes = self.client.ask(request("initialize"))["result"]["warnings"]
        self.assertEqual({code["code"]: code["default"] for code in codes}["debug-info-repaired"], "remark")
