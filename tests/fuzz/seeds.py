"""The first inputs of each fuzz target."""

from __future__ import annotations

import base64
import json
import unittest
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from support import shader, spirv, spvopt, tools

REGRESSIONS = Path(__file__).with_name("regressions")
PIPELINE_SUBJECT = tools.TESTS / "passes/specialize/values.comp"
GENERATOR_WORD = slice(8, 12)

Seeds = Iterator[tuple[str, bytes]]


def with_options_from(name: str, module: bytes) -> bytes:
    """The targets take their options from the generator word."""
    changed = bytearray(module)
    changed[GENERATOR_WORD] = zlib.crc32(name.encode()).to_bytes(4, "little")
    return bytes(changed)


def modules(debug_info: bool) -> Seeds:
    for test in shader.find():
        name = "-".join(test.path.relative_to(tools.TESTS).parts)
        try:
            module = test.build(debug_info)
        except unittest.SkipTest:
            continue
        if not debug_info or b"DebugInfo" in module or spirv.Module(module).all("OpLine"):
            yield name, with_options_from(name, module)


def debug_modules() -> Seeds:
    """A compiler's output has no inlined calls, and few values, so some are optimized first."""
    originals = dict(modules(debug_info=True))
    yield from originals.items()
    jobs = {name: spvopt.Job(module, "-O") for name, module in originals.items() if name.startswith("cases-")
            and name.endswith(".comp")}
    outputs = spvopt.optimize_all(jobs.values())
    yield from ((f"optimized-{name}", with_options_from(name, outputs[job])) for name, job in jobs.items())


def tiny_module() -> str:
    source = """OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint Vertex %main "m"
        %file = OpString "f"
        %void = OpTypeVoid
        %type = OpTypeFunction %void
        %main = OpFunction %void None %type
        %entry = OpLabel
        OpLine %file 1 1
        OpReturn
        OpFunctionEnd"""
    module = tools.run(tools.tool("spirv-as"), "--target-env", "spv1.0", "-", "-o", "-", stdin=source.encode()).stdout
    return base64.b64encode(module).decode()


def compact(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def result(module: str) -> dict[str, object]:
    return {"codeHash": "0" * 64, "diagnostics": [{"severity": "warning", "code": "a", "message": "\u00e9", "line": 1}],
            "stats": {"before": {"bytes": 1}}, "module": module, "debugModule": module}


def streams() -> Seeds:
    module = tiny_module()

    def request(method: str, **params: object) -> dict[str, object]:
        return {"jsonrpc": "2.0", "id": method, "method": method, "params": params}

    messages = {
        "optimize": request("optimize", module=module, pipeline="O,inline{budget=8}", debugInfo="split", remarks=True,
                            specConstants={"0": 1, "1": True, "2": "0x10", "3": 0.5}, warnings={"all": "on"},
                            sourcePrefixMap=["f=g"], rewriteLimit=9, targetEnv="vulkan1.2"),
        "handling": request("optimize", module=module, name="a", priority="batch", timeoutMs=5, buildId="b",
                            supersede=True, publish=True, channel="c"),
        "batch": [request("validate", module=module), request("lint", module=module), request("initialize", token="t")],
        "symbolize": request("symbolize", module=module, locations=[{"id": 1}, {"wordOffset": 30},
                                                                    {"instructionIndex": 7}]),
        "result": {"jsonrpc": "2.0", "id": 1, "result": result(module)},
        "error": {"jsonrpc": "2.0", "id": None, "error": {"code": -32010, "message": "m", "data": {"limit": "x"}}},
        "long": request("status", padding="x" * 3000),
    }
    last = compact(request("status"))
    for name, message in messages.items():
        bodies = compact(message), last
        yield f"{name}-lines", b"\n".join(bodies)
        yield f"{name}-frames", b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies)


def http_streams() -> Seeds:
    sized = b"Content-Length: 2\r\n\r\n{}"
    chunked = b"Transfer-Encoding: chunked\r\n\r\n1;a=b\r\n{\r\n1\r\n}\r\n0\r\nAuthorization: Bearer late\r\n\r\n"
    post = b"POST /rpc HTTP/1.1\r\nHost: h\r\nAuthorization: Bearer token\r\nContent-Encoding: identity\r\n"
    health = b"GET http://h:1/healthz?a=b HTTP/1.0\r\nConnection: keep-alive\r\n\r\n"
    ok = b"HTTP/1.1 200 OK\r\n"
    yield "requests", post + sized + health + post + b"Expect: 100-continue\r\n" + chunked + health
    yield "long-head", post + b"Cookie: " + b"x" * 280 + b"\r\n" + sized + health
    yield "long-body", post + b"Content-Length: 200\r\n\r\n" + b"x" * 200 + health
    yield "responses", b"HTTP/1.1 100 Continue\r\n\r\n" + ok + sized + ok + chunked + b"HTTP/1.1 204 None\r\n\r\n"
    yield "proxy", b"HTTP/1.0 503 Service Unavailable\r\nRetry-After: 1\r\n\r\n<html>"


def option_texts() -> Seeds:
    yield "everything", b"inline{budget=8, opaque-only=0},O\n0=1,1=-2,2=0.5\n3=0x10\nall=on\nvulkan1.2\nvalues=a\n/=b"
    yield "settings", b"unroll{hinted=1,unhinted=9},simplify-cfg{flatten=1,arms=0},gvn{stores=0}"
    for flag in spvopt.PRESETS:
        yield flag.lstrip("-"), flag.lstrip("-").encode()


def answers() -> Seeds:
    yield "result", b'"result":' + compact(result("AwIjBw=="))
    yield "error", b'"error":{"code":-32010,"message":"m"}'


TARGETS: dict[str, Callable[[], Seeds]] = {
    "spirv": lambda: modules(debug_info=False),
    "debug-info": debug_modules,
    "rpc": streams,
    "http": http_streams,
    "pipeline": option_texts,
    "cache-entry": answers,
}


def write(target: str, folder: Path) -> dict[str, str]:
    """Fills `folder/seeds`, regression inputs included. Returns the environment that the target needs."""
    (folder / "seeds").mkdir(parents=True, exist_ok=True)
    regressions = ((f"regression-{path.name}", path.read_bytes()) for path in (REGRESSIONS / target).glob("*"))
    for name, seed in (*TARGETS[target](), *regressions):
        (folder / "seeds" / name).write_bytes(seed)
    (folder / "subject.spv").write_bytes(shader.Shader(PIPELINE_SUBJECT).build(debug_info=True))
    return {"SPVOPT_FUZZ_MODULE": str(folder / "subject.spv")}
