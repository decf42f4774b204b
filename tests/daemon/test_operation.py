"""What an administrator sees: logs, metrics, the service manager, and daemons that race."""

import datetime
import json
import os
import re
import signal
import socket
import subprocess

from support import samples, tools
from support.daemon import TOKEN, Client, ScratchTest, optimize_request, request, wait_until


class Logs(ScratchTest):
    def test_json_has_one_object_a_line_whatever_a_client_sends(self):
        daemon = self.start_network_daemon("tcp", "--log-format=json", "--log-level=debug")
        frozen = daemon.freeze_worker()
        client = daemon.connect_with_token("tcp")
        name = 'sky"\n{"level":"error"}\x1b[2J\x9b.frag'
        client.send(optimize_request(samples.module(), name=name))
        wait_until(lambda: client.status()["jobs"]["running"] == 1)
        os.kill(frozen, signal.SIGKILL)
        client.receive()
        stranger = daemon.connect_as_stranger("tcp")
        stranger.ask(request("initialize", {"token": TOKEN + "?"}))

        self.assertNotRegex(daemon.log(), f"[\x1b\x9b]|{TOKEN}")
        lines = [json.loads(line) for line in daemon.log().splitlines()]
        for line in lines:
            self.assertEqual(list(line)[:4], ["time", "level", "event", "message"])
            self.assertEqual(datetime.datetime.fromisoformat(line["time"]).tzinfo, datetime.UTC)
        self.assertEqual([line["address"] for line in lines if line["event"] == "listening"], daemon.addresses())
        self.assertEqual([line["name"] for line in lines if "name" in line], [name])
        refusals = [line for line in lines if line["event"] == "refused"]
        self.assertEqual([(line["level"], line["reason"], line["peer"]) for line in refusals],
                         [("warning", "token", "127.0.0.1:%d" % stranger.socket.getsockname()[1])])
        self.assertIn("connected", [line["event"] for line in lines])

    def test_a_flood_of_refusals_is_counted_but_not_all_logged(self):
        daemon = self.start_network_daemon("http")
        for _ in range(200):
            client = daemon.connect_http()
            client.fetch("GET", "/metrics", token="wrong")
            client.close()
        metrics = daemon.connect_http().fetch("GET", "/metrics")[1]
        self.assertIn(b'\nspvopt_refusals_total{reason="token"} 200\n', metrics)
        self.assertIn("counted, but not logged", daemon.log())
        self.assertLess(daemon.log().count("the token is wrong"), 200)


class Metrics(ScratchTest):
    def scrape(self, client):
        """Checks the text format: a family's help and type, and then its samples."""
        response, body = client.fetch("GET", "/metrics")
        self.assertIn("version=0.0.4", response.headers["Content-Type"])
        values = {}
        before, *families = body.decode().split("# HELP ")
        self.assertEqual(before, "")
        for family in families:
            name, kind, lines = re.fullmatch(r"(spvopt_\w+) .+\n# TYPE \1 (\w+)\n((?:.+\n)+)", family).groups()
            self.assertEqual(kind == "counter", name.endswith("_total"), name)
            suffix = "_(?:bucket|sum|count)" if kind == "histogram" else ""
            for line in lines.splitlines():
                series, value = re.fullmatch(rf'({name}{suffix}(?:{{(?:\w+="[^"]*",?)+}})?) ([\d.]+)', line).groups()
                self.assertNotIn(series, values)
                values[series] = float(value)
        return values

    def test_they_follow_the_work(self):
        client = self.start_network_daemon("http").connect_http()
        for module in [samples.module(1), samples.module(2), samples.module(1), samples.NOT_A_MODULE]:
            client.ask(optimize_request(module))
        values = self.scrape(client)
        expected = {
            "spvopt_requests_total": 4, "spvopt_connections": 1, "spvopt_jobs_running": 0, "spvopt_workers": 1,
            'spvopt_jobs_total{outcome="done"}': 2, 'spvopt_jobs_total{outcome="failed"}': 1,
            'spvopt_cache_lookups_total{result="hit"}': 1, "spvopt_job_duration_seconds_count": 3,
            'spvopt_job_duration_seconds_bucket{le="+Inf"}': 3,
        }
        self.assertEqual({name: values[name] for name in expected}, expected)
        buckets = [value for name, value in values.items() if "_bucket" in name]
        self.assertEqual(buckets, sorted(buckets))
        self.assertGreater(values["spvopt_job_duration_seconds_sum"], 0)
        self.assertNotIn("spvopt_redis_up", values)

        manual = (tools.ROOT / "docs/reference/daemon.md").read_text()
        for series in values:
            self.assertRegex(manual, "`" + re.sub(r"^spvopt_|(_bucket|_sum|_count)?({.*)?$", "", series) + "[`{]")


class Service(ScratchTest):
    def test_the_service_manager_hears_of_the_start_and_the_stop(self):
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
            manager.bind(f"{self.folder}/notify")
            manager.settimeout(tools.HANG_SECONDS)
            daemon = self.start_daemon(env={"NOTIFY_SOCKET": f"{self.folder}/notify"})
            self.assertEqual(manager.recv(100), b"READY=1")
            daemon.process.terminate()
            self.assertEqual((manager.recv(100), daemon.wait()), (b"STOPPING=1", 0))

    def test_of_daemons_that_race_for_a_stale_socket_exactly_one_wins(self):
        path = self.folder / "daemon.sock"
        for _ in range(3):
            with socket.socket(socket.AF_UNIX) as stale:
                stale.bind(str(path))
            command = [tools.built("spvoptd"), f"--listen=unix:{path}", "--workers=1"]
            racers = [self.enterContext(subprocess.Popen(command, stderr=subprocess.PIPE)) for _ in range(6)]
            for racer in racers:
                self.addCleanup(racer.kill)
            lines = [racer.stderr.readline() for racer in racers]
            winners = [racer.pid for racer, line in zip(racers, lines) if b"listening on" in line]
            self.assertEqual(sum(b"already in use" in line for line in lines), 5, lines)

            client = Client(path, headers=False)
            self.addCleanup(client.close)
            self.assertEqual([client.status()["pid"]], winners)
            client.ask(request("shutdown"))
            self.assertEqual(sorted(racer.wait(tools.HANG_SECONDS) for racer in racers), [0, 2, 2, 2, 2, 2])
            self.assertEqual(list(self.folder.iterdir()), [])
