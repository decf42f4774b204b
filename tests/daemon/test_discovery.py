"""The OpenRPC document tells the truth, and a stock JSON-RPC client can use the daemon."""

import base64
import json
import re
import unittest
from pathlib import Path

from support import samples, shader, spvopt, tools
from support.daemon import ScratchTest, request

try:
    import jsonschema
except ImportError:
    jsonschema = None

NODE_MODULES = tools.ROOT / ".tools/node/node_modules"


def encode(module):
    return base64.b64encode(module).decode()


def closed(schema):
    """The schema, changed to refuse members that it does not describe."""
    if isinstance(schema, list):
        return [closed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    return ({"additionalProperties": False} if "properties" in schema else {}) | {
        key: closed(value) for key, value in schema.items()}


@unittest.skipUnless(jsonschema, "python3-jsonschema is not installed")
class Document(ScratchTest):
    def setUp(self):
        super().setUp()
        self.daemon = self.start_daemon(f"--redis=unix:{self.folder}/absent")
        self.client = self.daemon.connect()
        self.document = self.client.ask(request("rpc.discover"))["result"]
        self.methods = {method["name"]: method for method in self.document["methods"]}
        self.called = set()

    def resolve(self, item):
        if "$ref" not in item:
            return item
        _, _, kind, name = item["$ref"].split("/")
        return self.document["components"][kind][name]

    def params_of(self, method):
        return {param["name"]: param for param in map(self.resolve, method["params"])}

    def validate(self, value, schema):
        whole = closed({"allOf": [schema], "components": self.document["components"]})
        jsonschema.validate(value, whole, jsonschema.Draft7Validator)

    def validate_params(self, values, method):
        params = self.params_of(method)
        self.validate(values, {"properties": {name: param["schema"] for name, param in params.items()},
                               "required": [name for name, param in params.items() if param.get("required")]})

    def call(self, name, client=None, /, **params):
        method = self.methods[name]
        self.validate_params(params, method)
        self.called.add(name)
        reply = (client or self.client).ask(request(name, params))
        if "error" in reply:
            self.assertIn(reply["error"]["code"], [self.resolve(error)["code"] for error in method["errors"]], reply)
            return reply["error"]
        self.validate(reply["result"], method.get("result", {"schema": {"type": "null"}})["schema"])
        return reply["result"]

    def test_real_requests_and_replies_fit_it(self):
        module = encode(shader.Shader(tools.TESTS / "shaders/bitonic-sort.comp").build(debug_info=True))
        subscriber = self.daemon.connect()
        self.call("subscribe", subscriber, pattern="**", channel="c")
        self.assertEqual(self.call("initialize", client="test", token="t")["version"], self.document["info"]["version"])
        result = self.call("optimize", module=module, debugInfo="split", remarks=True, name="a", publish=True,
                           channel="c", priority="interactive", timeoutMs=1e6, supersede=True,
                           specConstants={"77": 1}, sourcePrefixMap=["a=b"], maxIdBound=1 << 20)
        self.assertTrue(result["diagnostics"])
        self.call("symbolize", module=result["debugModule"],
                  locations=[{"id": 1 << 20}, {"wordOffset": result["stats"]["after"]["bytes"] // 4 - 20}])
        self.assertTrue(self.call("lint", module=module)["valid"])
        self.assertFalse(self.call("validate", module=encode(samples.NOT_A_MODULE))["valid"])
        self.validate(self.call("optimize", module="AAAA")["data"]["diagnostics"],
                      {"$ref": "#/components/schemas/Diagnostics"})
        self.assertEqual(self.call("optimize", module=module, buildId="other")["code"], -32015)
        self.call("publishFailure", name="a", channel="c", diagnostics=[{"message": "no"}])
        self.call("unpublish", name="a", channel="c")
        for _ in range(3):
            self.validate_params(subscriber.receive()["params"], self.document["x-notifications"][0])
        self.call("subscriptions")
        self.call("unsubscribe", pattern="**")
        self.call("$/cancelRequest", id=7)
        for name in ["rpc.discover", "status", "shutdown"]:
            self.call(name)
        self.assertEqual(self.called, set(self.methods))
        self.assertEqual(self.daemon.wait(), 0)

    def test_each_method_takes_the_parameters_listed_for_it_and_no_others(self):
        everything = {name for method in self.methods.values() for name in self.params_of(method)}
        for name in self.methods.keys() - {"shutdown"}:
            replies = self.client.ask([request(name, {param: None}, param) for param in everything])
            taken = {reply["id"] for reply in replies
                     if "unknown parameter" not in reply.get("error", {}).get("message", "")}
            self.assertEqual(taken, set(self.params_of(self.methods[name])), name)

    def test_it_is_well_formed_and_its_options_are_the_commands(self):
        for schema in self.document["components"]["schemas"].values():
            jsonschema.Draft7Validator.check_schema(schema)
        for reference in re.findall(r'"\$ref": "(.*?)"', json.dumps(self.document)):
            self.assertTrue(self.resolve({"$ref": reference}))
        options = {name: param for name, param in self.params_of(self.methods["optimize"]).items() if "x-flag" in param}
        self.assertEqual(options["debugInfo"]["schema"]["enum"], ["keep", "lines", "strip", "split"])
        usage = tools.run(tools.built("spvopt"), "--help").stdout.decode()
        for option in options.values():
            jsonschema.Draft7Validator.check_schema(option["schema"])
            self.assertIn(option["x-flag"], usage)


@unittest.skipUnless((NODE_MODULES / "vscode-jsonrpc").is_dir(), "vscode-jsonrpc is not installed")
class StockClient(ScratchTest):
    def test_vscode_jsonrpc(self):
        daemon = self.start_daemon()
        daemon.freeze_worker()
        module = samples.module(2)
        seen = json.loads(tools.run(tools.tool("node"), Path(__file__).with_name("vscode_client.js"),
                                    daemon.path, encode(samples.module(1)), encode(module),
                                    env={"NODE_PATH": str(NODE_MODULES)}).stdout)
        self.assertEqual((seen["initialize"]["protocol"], seen["status"]["jobs"]["running"]), (1, 1))
        self.assertEqual([seen[step]["code"] for step in ["cancelled", "rejected", "positional"]],
                         [-32800, -32010, -32602])
        self.assertEqual(seen["optimize"]["module"], encode(spvopt.optimize(module, "-O")))
        self.assertEqual((seen["changed"]["name"], seen["changed"]["module"]),
                         ("ciel/étoile.frag", seen["optimize"]["module"]))
