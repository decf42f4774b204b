"""Imports the Python client from the checkout, and plays a daemon that misbehaves to order."""

import json
import os
import socketserver
import sys
import threading
from unittest import mock

from cli.command import CommandTest
from support import tools

SOURCES = tools.ROOT / "clients/python"
sys.path.insert(0, str(SOURCES))

import spvopt  # noqa: E402

HANG_UP = object()
SILENCE = object()
GREETING = {"buildId": "scripted", "limits": {"maxMessageBytes": 1 << 20}}


def error(code, **data):
    return {"error": {"code": code, "message": "as scripted", "data": data}}


class ClientTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.enterContext(mock.patch.dict(os.environ, SPVOPT_SERVER="", SPVOPT_TOKEN="", SPVOPT_TLS_CA=""))
        self.enterContext(mock.patch("spvopt._session.FIRST_PAUSE_SECONDS", 0.002))

    def client(self, address=None, **settings):
        settings = {"timeout": tools.HANG_SECONDS, "daemon": tools.built("spvoptd"), **settings}
        return self.enterContext(spvopt.Client(address, **settings))

    def serve(self, server):
        self.enterContext(server)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        self.addCleanup(server.shutdown)
        return server

    def scripted_daemon(self, *script):
        """Answers each request but `initialize` with the script's next step, and leaves the rest in `self.script`."""
        self.script = steps = list(script)

        class Handler(socketserver.StreamRequestHandler):
            def handle(self):
                for request in map(json.loads, self.rfile):
                    step = {"result": GREETING} if request["method"] == "initialize" else steps.pop(0)
                    if step is HANG_UP:
                        return
                    if step is not SILENCE:
                        self.wfile.write(json.dumps({"jsonrpc": "2.0", "id": request["id"], **step}).encode() + b"\n")

        path = self.folder / "scripted.sock"
        path.unlink(missing_ok=True)
        self.serve(socketserver.ThreadingUnixStreamServer(str(path), Handler))
        return f"unix:{path}"
