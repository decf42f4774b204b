"""The command, with Windows's arguments, paths, streams and locks."""

import json
import os
import stat
import zipfile

from scratch import BEYOND_ANY_CODE_PAGE, SPVOPT, WindowsTest, tag_in
from support import samples, tools
from support.daemon import TOKEN

SHARE_READ, SHARE_ALL = 1, 7
LINE_FEED, CARRIAGE_RETURN, END_OF_TEXT_FILE = 0x0A, 0x0D, 0x1A


class Paths(WindowsTest):
    def test_every_spelling_of_a_path(self):
        name = f"{BEYOND_ANY_CODE_PAGE}.spv"
        path = self.write(f"in/{name}", 3)
        spellings = [str(path), path.as_posix(), f"in\\{name}", f"IN/{name.upper()}", f"{path.drive}in\\{name}",
                     str(path)[2:], f"\\\\?\\{path}"]
        jobs = [json.dumps({"input": each, "output": f"out\\{i}\\{name}"}) for i, each in enumerate(spellings)]
        self.spvopt("-O", "--jobs=-", stdin="\r\n".join(jobs).encode())
        self.assertEqual([tag_in(each) for each in self.folder.glob(f"out/*/{name}")], [3] * len(spellings))

    def test_a_tree_keeps_its_names_and_has_slashes_in_them(self):
        self.write(f"in/Post/{BEYOND_ANY_CODE_PAGE}.SPV", 2)
        [result] = self.spvopt_json("-O", "in", "-o", "out\\")
        self.assertEqual(result["input"], f"in/Post/{BEYOND_ANY_CODE_PAGE}.SPV")
        self.assertEqual(tag_in(self.folder / result["output"]), 2)

    def test_paths_longer_than_the_old_limit(self):
        deep = "\\".join(["d" * 100] * 4)
        extended = type(self.folder)(f"\\\\?\\{self.folder}")
        self.write(extended / "in" / deep / "a.spv", 4)
        self.spvopt("-O", "--debug-info=split", "in", "-o", "out/")
        self.assertEqual(sorted(os.listdir(extended / "out" / deep)), ["a.dbg.spv", "a.spv"])

    def test_outputs_that_differ_only_in_case_are_refused(self):
        self.write("one/é.spv")
        self.write("two/É.SPV")
        self.assertIn(b"same output", self.spvopt("one/é.spv", "two/É.SPV", "-o", "out/", status=2).stderr)
        self.assertFalse((self.folder / "out").exists())

    def test_a_response_file_keeps_backslashes_and_apostrophes(self):
        self.write("O'Brien/a b.spv", 5)
        (self.folder / "flags.rsp").write_bytes(f'\ufeff"\\\\?\\{self.folder}\\O\'Brien\\a b.spv"\r\n'
                                                "-o O'Brien\\out.spv\r\n".encode())
        self.spvopt("@flags.rsp")
        self.assertEqual(tag_in(self.folder / "O'Brien/out.spv"), 5)

    def test_a_missing_file_is_named_in_utf_8(self):
        said = self.spvopt(f"{BEYOND_ANY_CODE_PAGE}.spv", "-o", "NUL", status=2).stderr.decode()
        self.assertIn(f"{BEYOND_ANY_CODE_PAGE}.spv: error: cannot read it: no such file", said)


class Outputs(WindowsTest):
    def test_streams_are_binary(self):
        tag = int.from_bytes(bytes([CARRIAGE_RETURN, LINE_FEED, END_OF_TEXT_FILE, 0]), "little")
        self.assertEqual(samples.tag_of(self.spvopt("-O", "-", "-o", "-", stdin=samples.module(tag)).stdout), tag)

    def test_the_null_device_takes_a_module(self):
        self.spvopt("-O", self.write("a.spv"), "-o", "NUL")
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.spv", "local"])

    def test_an_output_is_replaced_under_a_reader_that_allows_it(self):
        output = self.write("out/a.spv", 1)
        close = self.open_shared(output, SHARE_ALL)
        self.spvopt(self.write("a.spv", 2), "-o", output)
        close()
        self.assertEqual((tag_in(output), os.listdir(output.parent)), (2, ["a.spv"]))

    def test_an_output_that_stays_locked_is_kept_whole(self):
        output = self.write("out/a.spv", 1)
        self.addCleanup(self.open_shared(output, SHARE_READ))
        self.assertIn(b"busy or locked", self.spvopt(self.write("a.spv", 2), "-o", output, status=2).stderr)
        self.assertEqual((tag_in(output), os.listdir(output.parent)), (1, ["a.spv"]))

    def test_a_read_only_output_stays(self):
        output = self.write("out/a.spv", 1)
        output.chmod(stat.S_IREAD)
        self.addCleanup(output.chmod, stat.S_IWRITE)
        self.assertIn(b"permission denied", self.spvopt(self.write("a.spv", 2), "-o", output, status=2).stderr)
        self.assertEqual((tag_in(output), os.listdir(output.parent)), (1, ["a.spv"]))

    def test_a_read_only_input_gives_an_output_that_can_be_replaced(self):
        self.write("a.spv").chmod(stat.S_IREAD)
        self.spvopt("a.spv", "-o", "out.spv")
        self.assertTrue((self.folder / "out.spv").stat().st_mode & stat.S_IWRITE)


class Commands(WindowsTest):
    def test_checks_reflection_symbols_and_the_report(self):
        self.write("a.spv", 6)
        self.spvopt("validate", "a.spv")
        self.spvopt("lint", "-", stdin=samples.NOT_A_MODULE, status=1)
        [entry] = json.loads(self.spvopt("reflect", "a.spv").stdout)["entryPoints"]
        self.assertEqual(entry["workgroup_size"], [6, 1, 1])
        self.spvopt("-O", "--debug-info=split", "--symbols=.\\symbols", "a.spv", "-o", "shipped.spv")
        self.assertIn(b"named_main", self.spvopt("symbolize", "shipped.spv", "--symbols=.\\symbols", "%1").stdout)
        self.spvopt("report", "a.spv", "-o", "report.html")
        self.assertIn(b"a.spv", (self.folder / "report.html").read_bytes())

    def test_the_bazel_worker_quotes_for_its_children(self):
        name = f"a & {BEYOND_ANY_CODE_PAGE}.spv"
        self.write(f"box/{name}", 7)
        requests = [{"arguments": [name, "-o", "my out\\"], "sandboxDir": "box"}, {"arguments": ['--no"such flag\\']}]
        said = self.spvopt("-O", "--persistent_worker", stdin="\n".join(map(json.dumps, requests)).encode()).stdout
        done, refused = map(json.loads, said.splitlines())
        self.assertEqual((done["exitCode"], refused["exitCode"]), (0, 2))
        self.assertIn('--no"such flag\\', refused["output"])
        self.assertEqual(tag_in(self.folder / "box/my out" / name), 7)

    def test_the_zip_runs_with_nothing_else(self):
        [path] = SPVOPT.parent.glob("*.zip")
        with zipfile.ZipFile(path) as archive:
            archive.extractall(self.folder, [name for name in archive.namelist() if "/bin/" in name])
        [programs] = self.folder.glob("*/bin")
        self.assertLessEqual({"spvoptd.exe", "libspvopt.dll", "libspvopt-local.dll"}, set(os.listdir(programs)))
        (self.folder / "token").write_text(TOKEN)
        # The complaint about the key shows that OpenSSL has loaded.
        result = tools.run(programs / "spvoptd.exe", "--listen=tls://127.0.0.1:0", "--token-file=token",
                           "--tls-cert=token", "--tls-key=token", check=False, cwd=self.folder, env=self.env)
        self.assertIn(b"cannot read a PEM private key", result.stderr)
