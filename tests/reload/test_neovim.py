"""spvopt lsp in headless Neovim, set up by the very lines that docs/guides/editors.md gives."""

import base64
import json
import re

from support import tools
from support.daemon import ScratchTest
from support.live import Program, Subscriber, environment, save

SHADER = """#version 460
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
float light(float x) { return sqrt(x) * x; }

// The next lines have characters of one, two and four bytes.
void main()
{
    /* 😀 é */ float wasted = sin(uv.x);
    colour = vec4(light(uv.x), light(uv.y), 0, 1);
}
"""


class Neovim(ScratchTest):
    def test_edit_and_save(self):
        tools.require("glslang", "15")  # older ones say too little of variables and lines
        [setup] = re.findall(r"```lua\n(.*?)```", (tools.ROOT / "docs/guides/editors.md").read_text(), re.DOTALL)
        save(self.folder / "init.lua", setup)
        save(self.folder / "mes shaders/é #1.frag", SHADER)
        daemon = self.start_daemon()
        subscriber = Subscriber(daemon.connect())
        homes = {f"XDG_{kind}_HOME": str(self.folder / "home") for kind in ("CONFIG", "DATA", "CACHE", "STATE")}
        env = environment(SHADER="mes shaders/é #1.frag", PATIENCE_MS=str(tools.HANG_SECONDS * 500),
                          SCRIPT=str(tools.TESTS / "reload/neovim.lua"), SPVOPT_SERVER=daemon.address, **homes)
        command = [tools.tool("nvim"), "--headless", "-n", "-i", "NONE", "-u", "init.lua", "-c",
                   "lua dofile(vim.env.SCRIPT)"]
        neovim = Program(self, self.folder / "neovim.log", command, env)
        neovim.stdin.close()

        change = subscriber.until()
        save(self.folder / "published", "")
        seen = json.loads(neovim.read())
        self.assertEqual(neovim.wait(), 0, neovim.log())
        self.assertEqual(change["name"], "mes shaders/é #1.frag")
        self.assertIn(" Cos ", tools.disassemble(base64.b64decode(change["module"])))
        self.assertRegex(seen.pop("hover", str(seen)), r"^This line: \d instructions?\nmain: \d+ instructions")
        self.assertEqual(seen, {
            "hints": [{"line": 9, "text": "wasted", "message": "`wasted` optimized away"}],
            "lens": True,
            "errors": [{"line": 9, "text": "oops", "message": "'oops' : undeclared identifier"}],
        })
