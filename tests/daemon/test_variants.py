"""A worker reads a module once for requests that differ in spec constants, and no answer may show it."""

import base64

from support import samples, tools
from support.daemon import ScratchTest, request
from support.shader import Shader


def optimize(module, **params):
    return request("optimize", {"module": base64.b64encode(module).decode(), **params})


class Variants(ScratchTest):
    def test_an_answer_does_not_depend_on_the_requests_before_it(self):
        shader = Shader(tools.TESTS / "cases/spec-constants-stay-open.comp")
        uber, plain = shader.build(debug_info=True), shader.build(debug_info=False)
        constants = [{"0": 2}, {"0": 3}, {"0": 1.5}, {"2": True, "99": 1}, {}, {"0": 4}]
        runs = [(uber, {}), (plain, {}), (uber, {"debugInfo": "split"}), (uber, {"pipeline": "Os", "remarks": True}),
                (samples.NOT_A_MODULE, {}), (uber, {"warningsAsErrors": True})]
        requests = [optimize(module, specConstants=values, **options)
                    for module, options in runs for values in constants]
        client = self.start_daemon("--cache-bytes=0").connect()

        def ask_afresh(each):
            client.ask(optimize(samples.module()))
            return client.ask(each)

        in_a_row = [client.ask(each) for each in requests]
        self.assertEqual(in_a_row, [ask_afresh(each) for each in requests])
        self.assertGreater(len({reply["result"]["module"] for reply in in_a_row if "result" in reply}), 10)
