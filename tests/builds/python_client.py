"""Imports the Python client from the checkout."""

import os
import sys
from unittest import mock

from cli.command import CommandTest
from support import tools

SOURCES = tools.ROOT / "clients/python"
sys.path.insert(0, str(SOURCES))

import spvopt  # noqa: E402


class ClientTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.enterContext(mock.patch.dict(os.environ, SPVOPT_SERVER="", SPVOPT_TOKEN="", SPVOPT_TLS_CA=""))
        self.enterContext(mock.patch("spvopt._retry.FIRST_DELAY_SECONDS", 0.002))

    def client(self, address=None, **settings):
        settings = {"timeout": tools.HANG_SECONDS, "daemon": tools.built("spvoptd"), **settings}
        return self.enterContext(spvopt.Client(address, **settings))
