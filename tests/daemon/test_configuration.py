"""Flags, the configuration file, and the files that they name."""

import re
import socket

from support import tools
from support.daemon import TOKEN, ScratchTest, certificate, request


class ConfigurationTest(ScratchTest):
    def write(self, name, contents):
        path = self.folder / name
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return path

    def check(self, *flags):
        return tools.run(tools.built("spvoptd"), "--check-config", "--stdio", *flags, check=False)

    def assert_accepted(self, *flags):
        result = self.check(*flags)
        self.assertEqual((result.returncode, result.stderr), (0, b""), flags)

    def assert_refused(self, *flags, cause):
        result = self.check(*flags)
        self.assertEqual(result.returncode, 2, flags)
        self.assertIn(cause, result.stderr.decode())
        return result.stderr.decode()

    def limits(self, daemon):
        return daemon.connect().ask(request("initialize"))["result"]["limits"]


class File(ConfigurationTest):
    def test_the_ways_in_which_people_save_and_type_it(self):
        plain = "max-message-bytes = 2097152\nmax-connections = 7\ntoken-file = my token#1\n"
        self.write("my token#1", TOKEN)
        for text in [
            plain,
            "\ufeff" + plain.replace("\n", "\r\n"),
            plain.replace("\n", "\r").rstrip(),
            "\n  # a comment\n\tmax-message-bytes=2MiB \t\n\n max-connections\t7 # few\ntoken-file = 'my token#1' #\n",
            '--max-message-bytes=2048 kb\nmax-connections = 9\nmax-connections = "7"\n--token-file my token#1\n',
        ]:
            with self.subTest(text=text):
                daemon = self.start_daemon(f"--config={self.write('conf', text)}")
                limits = self.limits(daemon)
                self.assertEqual((limits["maxMessageBytes"], limits["maxConnections"]), (2 << 20, 7))
                daemon.process.terminate()
                self.assertEqual(daemon.wait(), 0)

    def test_flags_override_it_wherever_they_stand(self):
        path = self.write("conf", f"max-connections = 7\nidle-seconds = 70\nstdio\nlisten = unix:{self.folder}/other\n")
        daemon = self.start_daemon("--max-connections=8", "--config", str(path), "--stdio=no")
        limits = self.limits(daemon)
        self.assertEqual((limits["maxConnections"], limits["idleSeconds"]), (8, 70))
        self.assertEqual(daemon.addresses(), [f"unix:{self.folder}/daemon.sock"])

    def test_a_mistake_is_named_with_its_line(self):
        for text, cause in [
            ("\r\n# fine\r\nwokers = 2\r\n", "conf:3: unknown setting 'wokers'; did you mean workers?"),
            ("workers = many", "conf:1: workers needs a whole number from 1 to 1024, not 'many'"),
            ("workers =", "conf:1: workers needs a value"),
            ("cache-bytes = 1.5GiB", "conf:1: cache-bytes needs a size such as"),
            ("cache-bytes = 99999999999999999G", "conf:1: cache-bytes needs a size such as"),
            ("stdio = perhaps", "conf:1: stdio needs true or false"),
            ("log-format = xml", "conf:1: log-format needs text or json"),
            ("token-file = \"token", "conf:1: token-file has no closing quote"),
            ("listen = 127.0.0.1:80", "conf:1: listen is wrong"),
            ("workers = 2".encode("utf-16"), "save it as UTF-8"),
        ]:
            self.assert_refused(f"--config={self.write('conf', text)}", cause=cause)
        self.assert_refused(f"--config={self.write('conf', 'workers = many')}", "--workers=1", cause="conf:1: workers")
        self.assert_refused(f"--config={self.folder}/absent", cause="cannot read the configuration file")

    def test_the_example_is_valid_and_shows_the_true_defaults(self):
        example = (tools.ROOT / "deploy/spvoptd.conf").read_text()
        self.write("token", TOKEN)
        for name, pem in zip(["cert.pem", "key.pem"], certificate()):
            self.write(name, pem)
        for text in [example, re.sub(r"(?m)^#(?=\w)", "", example)]:
            self.assert_accepted(f"--config={self.write('conf', text)}")
        defaults = self.defaults()
        shown = {name: value for name, value in re.findall(r"(?m)^#([\w-]+) = (.*)", example) if defaults[name]}
        self.assertGreater(len(shown), 5)
        self.assertEqual(shown, {name: defaults[name] for name in shown})

    def defaults(self):
        shown = tools.run(tools.built("spvoptd"), "--help").stdout.decode()
        return dict(re.findall(r"(?m)^  --([\w-]+)(?:\S*\n(?= {3}))?.*?(?:\(default: (\w+)\))?$", shown))


class Addresses(ConfigurationTest):
    def setUp(self):
        super().setUp()
        self.token = f"--token-file={self.write('token', TOKEN)}"
        self.tls = [f"--tls-{name}={self.write(name, pem)}" for name, pem in zip(["cert", "key"], certificate())]

    def test_a_network_listener_needs_a_token_even_on_loopback(self):
        for scheme in ["tcp", "tls", "http", "https"]:
            self.assert_refused(f"--listen={scheme}://127.0.0.1:0", *self.tls, cause="needs --token-file")

    def test_plain_text_beyond_loopback_needs_a_flag(self):
        for address in ["tcp://0.0.0.0:7000", "http://[::]:7000"]:
            self.assert_refused(f"--listen={address}", self.token, cause="--allow-plaintext")
            self.assert_accepted(f"--listen={address}", self.token, "--allow-plaintext")
        self.assert_accepted("--listen=tls://0.0.0.0:7000", "--listen=https://[::]/rpc", "--listen=tcp://127.0.0.2:1/",
                             self.token, *self.tls)

    def test_bad_addresses(self):
        for address, cause in [
            ("tcp://127.0.0.1", "has no port"), ("tcp://:7000", "has no host"), ("tcp://127.0.0.1:65536", "0 to 65535"),
            ("tcp://127.0.0.1:", "0 to 65535"), ("tcp://::1:7000", "goes in brackets"), ("tcp://[::1:7000", "IPv6"),
            ("tcp://[localhost]:7000", "IPv6"), ("http://localhost:80/api", "'/api'"), ("udp://localhost:1", "tcp://"),
            (f"tcp://{'x' * 254}:1", "longer than 253"),
        ]:
            self.assert_refused(f"--listen={address}", self.token, cause=cause)
        self.assertNotIn("hunter2", self.assert_refused("--listen=http://me:hunter2@localhost", cause="password"))

    def test_a_port_that_is_taken(self):
        with socket.create_server(("127.0.0.1", 0)) as taken:
            address = f"tcp://127.0.0.1:{taken.getsockname()[1]}"
            result = tools.run(tools.built("spvoptd"), f"--listen={address}", self.token, check=False)
        self.assertEqual((result.returncode, result.stderr.decode()),
                         (2, f"spvoptd: error: cannot listen on {address}: address already in use\n"))


class Secrets(ConfigurationTest):
    def test_a_token_file_as_an_editor_saves_it(self):
        path = self.write("tokens", f"\ufeff\r\n  {TOKEN} \t\r\n\r\nshort")
        daemon = self.start_daemon("--listen=tcp://127.0.0.1:0", f"--token-file={path}")
        for token, outcome in [(TOKEN, "result"), ("short", "result"), ("", "error")]:
            self.assertIn(outcome, daemon.connect_as_stranger("tcp").ask(request("initialize", {"token": token})))
        self.assertIn("tokens:4: so short a token can be guessed", daemon.log())

    def test_bad_token_files(self):
        for contents, cause in [(" \r\n", "is empty"), (f"\n{TOKEN} # mine", "token:2: a token is one word"),
                                (TOKEN * 50, "longer than"), (TOKEN.encode("utf-16"), "UTF-8")]:
            self.assertNotIn(TOKEN, self.assert_refused(f"--token-file={self.write('token', contents)}", cause=cause))
        self.assertNotIn(TOKEN, self.assert_refused(f"--token={TOKEN}", cause="unknown argument '--token'"))

    def test_certificates(self):
        cert, key = certificate()
        locked = tools.run(tools.tool("openssl"), "pkey", "-aes128", "-passout", "pass:secret", stdin=key).stdout

        def flags(cert, key):
            return f"--tls-cert={self.write('cert', cert)}", f"--tls-key={self.write('key', key)}"

        self.assert_accepted(*flags(key + cert, key + cert))
        self.assert_accepted(*flags(*(b"\xef\xbb\xbf" + pem.replace(b"\n", b"\r\n") for pem in (cert, key))))
        self.assert_refused(*flags(cert, certificate("IP:127.0.0.1")[1]), cause="does not belong")
        self.assert_refused(*flags(key, cert), cause="cannot read a PEM private key")
        self.assert_refused(*flags(b"", key), cause="cannot read a PEM certificate")
        self.assert_refused(*flags(cert, locked), cause="passphrase")
        self.assert_refused(flags(cert, key)[0], f"--tls-key={self.folder}/absent", cause="no such file")
        self.assert_refused(flags(cert, key)[0], cause="go together")
        self.assert_refused("--listen=https://127.0.0.1:0", f"--token-file={self.write('token', TOKEN)}",
                            cause="needs --tls-cert and --tls-key")

    def test_a_bad_redis_url_is_found_and_not_repeated(self):
        self.assertNotIn("hunter2", self.assert_refused("--redis=redis://:hunter2@127.0.0.1:port", cause="Redis"))
