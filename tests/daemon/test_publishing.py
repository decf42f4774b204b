"""Hot reload: what subscribers are sent."""

import base64
import json
import os
import signal

from support import samples
from support.daemon import ScratchTest, notification, optimize_request, request, wait_until

ERROR = {"severity": "error", "code": "compile-error", "message": "expected ';'", "line": 3}


def save(name, tag=1, source_bytes=0, **params):
    return optimize_request(samples.module(tag, source_bytes), tag, name=name, publish=True, **params)


def failure(name, **params):
    return request("publishFailure", {"name": name, "diagnostics": [ERROR], **params}, "failure")


def tag_in(change):
    return samples.tag_of(base64.b64decode(change["module"])) if "module" in change else None


def changes(client):
    """The notifications that came before the reply to a request that is sent now."""
    client.send(request("status"))
    found = []
    while "id" not in (message := client.receive()):
        assert message["method"] == "moduleChanged", message
        found.append(message["params"])
    return found


class PublishingTest(ScratchTest):
    def start(self, *flags, workers=1):
        self.daemon = self.start_daemon(*flags, workers=workers)
        self.editor = self.daemon.connect(headers=True)

    def subscribe(self, pattern="**", **params):
        engine = self.daemon.connect()
        self.assertIn("result", engine.ask(request("subscribe", {"pattern": pattern, **params})))
        return engine


class Changes(PublishingTest):
    def test_a_session_of_edits(self):
        self.start()
        engine = self.subscribe()
        first = self.editor.ask(save("sky"))["result"]
        self.assertEqual(changes(engine), [{"name": "sky", "revision": 1, "ok": True, "module": first["module"],
                                            "codeHash": first["codeHash"], "codeChanged": True, "diagnostics": [],
                                            "layoutHash": first["layoutHash"], "layoutChanged": True,
                                            "reflection": first["reflection"], "reflectionChanged": True}])
        for revision, (message, expected) in enumerate([
            (save("sky"), (True, None, False)),
            (save("sky", source_bytes=8), (True, 1, False)),  # a comment
            (failure("sky"), (False, None, False)),
            (save("sky", 2), (True, 2, True)),
            (optimize_request(b"", name="sky", publish=True), (False, None, False)),
            (save("sky", 1), (True, 1, True)),
        ], 2):
            self.editor.ask(message)
            [change] = changes(engine)
            self.assertEqual((change["revision"], change["ok"], tag_in(change), change["codeChanged"]),
                             (revision, *expected))
            self.assertEqual([item["severity"] for item in change["diagnostics"]], [] if change["ok"] else ["error"])

    def test_each_subscriber_hears_how_the_layout_differs_from_the_last_that_it_was_sent(self):
        def layouts(engine):
            return [(change["layoutChanged"], change.get("layoutChanges"), "reflection" in change)
                    for change in changes(engine)]

        self.start()
        early = self.subscribe()
        for message in [save("a", 1), save("a", 1, source_bytes=8), failure("a"), save("a", 2)]:
            self.editor.ask(message)
        self.assertEqual(layouts(early), [(True, None, True), (False, None, True), (False, None, False),
                                          (True, "workgroup size changed from (1, 1, 1) to (2, 1, 1)", True)])
        self.assertEqual(layouts(self.subscribe()), [(True, None, True)])

    def test_a_deletion_reaches_those_who_knew_the_name(self):
        def unpublish(name):
            return self.editor.ask(request("unpublish", {"name": name}))["result"]["removed"]

        self.start()
        engine = self.subscribe()
        self.editor.ask(save("a"))
        held = self.editor.status()["published"]["bytes"]
        self.assertEqual([unpublish("a"), unpublish("a"), unpublish("never")], [True, False, False])
        _, deletion = changes(engine)
        self.assertEqual((deletion["deleted"], deletion["ok"], tag_in(deletion), deletion["diagnostics"][0]["code"]),
                         (True, False, None, "deleted"))
        self.assertLess(self.editor.status()["published"]["bytes"], held)
        late = self.daemon.connect()
        self.assertEqual((late.ask(request("subscribe", {"pattern": "*"}))["result"], changes(late)),
                         ({"matched": 0}, []))
        self.editor.ask(save("a"))
        for [change] in (changes(engine), changes(late)):
            self.assertEqual((tag_in(change), change["codeChanged"], change["layoutChanged"], "deleted" in change),
                             (1, True, True, False))

    def test_a_build_under_way_does_not_bring_a_deleted_shader_back(self):
        self.start()
        engine = self.subscribe()
        self.editor.ask([save("a"), request("unpublish", {"name": "a"}, "gone")])
        self.assertEqual((changes(engine), changes(self.subscribe())), ([], []))

    def test_exact_names_and_patterns_overlap_and_end_one_by_one(self):
        self.start()
        self.editor.ask(failure("fx/old"))
        self.editor.ask(failure("fx/old", channel="ana"))
        engine, other = self.daemon.connect(), self.subscribe("fx/new")

        def ask(method, pattern):
            engine.send(request(method, {"pattern": pattern}))
            return *engine.receive()["result"].values(), [change["name"] for change in changes(engine)]

        def heard():
            for name in ["fx/old", "fx/new", "fx/newer"]:
                self.editor.ask(failure(name))
            return [change["name"] for change in changes(engine)]

        self.assertEqual([ask("subscribe", pattern) for pattern in ["fx/old", "fx/old", "fx/new", "fx/*"]],
                         [(1, ["fx/old"]), (1, []), (0, []), (1, [])])
        self.assertEqual(heard(), ["fx/old", "fx/new", "fx/newer"])
        self.assertEqual((ask("unsubscribe", "fx/*"), heard()), ((True, []), ["fx/old", "fx/new"]))
        self.assertEqual((ask("unsubscribe", "fx/new"), heard()), ((True, []), ["fx/old"]))
        self.assertEqual([change["name"] for change in changes(other)], ["fx/new"] * 3)

    def test_patterns_find_the_names_that_are_left_when_others_are_forgotten(self):
        self.start("--max-published-bytes=50000")
        for number in range(200):
            self.editor.ask(failure(f"fx/{number}"))
        left = self.editor.status()["published"]["names"]
        self.assertIn(left, range(10, 190))
        engine = self.daemon.connect()
        self.assertEqual(engine.ask(request("subscribe", {"pattern": "fx/*"}))["result"]["matched"], left)
        self.assertEqual(engine.receive()["params"]["name"], f"fx/{200 - left}")

    def test_a_new_subscriber_gets_the_last_good_module_and_the_newest_failure(self):
        self.start()
        for message in [save("a", 1), save("a", 2), failure("a"), failure("b"), optimize_request(b"", name="c")]:
            self.editor.ask(message)
        a, b = changes(self.subscribe())
        self.assertEqual((a["name"], a["ok"], tag_in(a), a["codeChanged"], a["diagnostics"]),
                         ("a", False, 2, True, [ERROR]))
        self.assertEqual(b, {"name": "b", "revision": 1, "ok": False, "codeChanged": False, "diagnostics": [ERROR],
                             "layoutChanged": False, "reflectionChanged": False})

    def test_patterns_and_channels(self):
        self.start()
        engines = [self.subscribe("*.frag"), self.subscribe("**.frag"), self.subscribe("fx/*"),
                   self.subscribe(channel="ana")]
        for name in ["a.frag", "fx/é.frag", "fx/deep/c.vert"]:
            self.editor.ask(save(name))
        self.editor.ask(save("a.frag", 2, channel="ana"))
        self.assertEqual([[(change["name"], tag_in(change)) for change in changes(engine)] for engine in engines],
                         [[("a.frag", 1)], [("a.frag", 1), ("fx/é.frag", 1)], [("fx/é.frag", 1)], [("a.frag", 2)]])

    def test_overlapping_subscriptions_give_one_notification_until_the_last_ends(self):
        self.start()
        engine = self.subscribe("a*")
        for pattern in ["*z", "*z"]:
            engine.ask(request("subscribe", {"pattern": pattern}))
        for tag, (pattern, removed, count) in enumerate([("?", False, 1), ("a*", True, 1), ("*z", True, 0)], 1):
            self.assertEqual(engine.ask(request("unsubscribe", {"pattern": pattern}))["result"], {"removed": removed})
            self.editor.ask(save("az", tag))
            self.assertEqual(len(changes(engine)), count)
        self.assertEqual(engine.ask(request("subscribe", {"pattern": "az"}))["result"], {"matched": 1})
        self.assertEqual(list(map(tag_in, changes(engine))), [3])

    def test_diagnostics_from_another_framing_stay_one_message(self):
        self.start()
        engine = self.subscribe()
        message = request("publishFailure", {"name": "a", "diagnostics": [{"message": "x\ny"}, ERROR]})
        self.editor.ask(json.dumps(message, indent=2).encode())
        self.assertEqual(changes(engine)[0]["diagnostics"],
                         [{"severity": "error", "code": "compile-error", "message": "x\ny"}, ERROR])

    def test_bad_parameters(self):
        self.start()
        for message, code, cause in [
            (request("subscribe"), -32602, "pattern"),
            (request("subscribe", {"pattern": ""}), -32602, "empty"),
            (request("subscribe", {"pattern": "*", "channel": 1}), -32602, "channel"),
            (request("subscribe", {"pattern": "*" * 1025}), -32011, "maxNameBytes"),
            (save("x" * 1025), -32011, "maxNameBytes"),
            (request("publishFailure", {"name": "a"}), -32602, "diagnostics"),
            (failure("a", diagnostics=["text"]), -32602, "message"),
            (failure("a", diagnostics={"message": "text"}), -32602, "array"),
            (failure("a", diagnostics=[{"message": "x" * (4 << 20)}]), -32011, "maxDiagnosticsBytes"),
        ]:
            with self.subTest(cause=cause):
                self.assert_error(self.editor.ask(message), code, cause)
        self.assertEqual(self.editor.status()["published"]["bytes"], 0)


class Ordering(PublishingTest):
    def overtake(self, newer):
        """What a subscriber sees when `newer` is done before an older save."""
        self.start(workers=2)
        frozen = self.daemon.freeze_worker()
        engine = self.subscribe()
        self.editor.send(save("a", 1))
        self.assertEqual(self.editor.ask(newer)["id"], newer["id"])
        os.kill(frozen, signal.SIGCONT)
        self.assertIn("result", self.editor.receive())
        return [(change["ok"], tag_in(change)) for change in changes(engine)]

    def test_an_older_save_never_replaces_a_newer_one(self):
        self.assertEqual(self.overtake(save("a", 2)), [(True, 2)])

    def test_an_older_save_does_not_hide_a_newer_failure(self):
        self.assertEqual(self.overtake(failure("a")), [(False, None), (False, 1)])

    def test_a_superseded_save_is_not_published_and_a_lost_one_is_a_failure(self):
        self.start()
        self.daemon.freeze_worker()
        engine = self.subscribe()
        self.editor.send(save("a", 1), save("a", 2, supersede=True))
        self.assertEqual(["result" in self.editor.receive() for _ in range(2)], [False, True])
        self.daemon.freeze_worker()
        self.editor.ask(save("a", 3, timeoutMs=1))
        self.assertEqual([(tag_in(change), [item["code"] for item in change["diagnostics"]])
                          for change in changes(engine)], [(2, []), (None, ["job-failed"])])

    def test_a_publisher_need_not_wait(self):
        self.start()
        frozen = self.daemon.freeze_worker()
        engine = self.subscribe()
        self.editor.send(notification(save("a", 7)))
        self.editor.status()
        self.editor.close()
        wait_until(lambda: engine.status()["connections"] == 1)
        os.kill(frozen, signal.SIGCONT)
        self.assertEqual(tag_in(engine.receive()["params"]), 7)


class Bounds(PublishingTest):
    def test_a_slow_subscriber_gets_the_newest_and_no_backlog(self):
        self.start()
        engine = self.subscribe()
        for tag in range(1, 13):
            self.editor.ask(save("a", tag, source_bytes=1 << 20))
        self.editor.ask(failure("a"))
        first, last = (engine.receive()["params"] for _ in range(2))
        self.assertEqual((tag_in(first), tag_in(last), last["ok"], last["revision"]), (1, 12, False, 13))
        self.assertEqual(changes(engine), [])

    def test_the_oldest_names_are_forgotten_and_revisions_never_fall(self):
        self.start("--max-published-bytes=100000")
        for tag in [1, 1, *range(2, 8)]:
            self.editor.ask(save(f"s{tag}", tag, source_bytes=20_000))
        self.assertLessEqual(self.editor.status()["published"]["bytes"], 100_000)
        engine = self.subscribe()
        self.assertEqual([engine.receive()["params"]["name"] for _ in range(3)], ["s5", "s6", "s7"])
        self.editor.ask(save("s1"))
        self.assertGreater(engine.receive()["params"]["revision"], 2)

    def test_subscriptions_are_limited_and_end_with_their_connection(self):
        self.start()
        engine = self.subscribe()
        replies = engine.ask([request("subscribe", {"pattern": str(number)}) for number in range(1024)])
        self.assertEqual([reply["error"]["data"]["limit"] for reply in replies if "error" in reply],
                         ["maxSubscriptions"])
        engine.close()
        wait_until(lambda: self.editor.status()["published"]["subscriptions"] == 0)
