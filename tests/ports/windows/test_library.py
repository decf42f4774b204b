"""libspvopt's DLLs and its archive."""

import ctypes

from scratch import WindowsTest
from support import samples, tools

import spvopt


class Library(WindowsTest):
    def test_the_dll_and_the_archive_give_what_the_command_does(self):
        self.start_daemon()
        path = self.write("a.spv", 2)
        expected = self.spvopt("-O", path, "-o", "-").stdout
        for program in ("optimize_files.exe", "optimize_files_static.exe"):
            tools.run(tools.built(program), "a.spv", cwd=self.folder, env={"SPVOPT_SERVER": self.address})
            self.assertEqual((self.folder / "a.spv.out").read_bytes(), expected)
            (self.folder / "a.spv.out").unlink()

    def test_an_engine_receives_a_module_through_the_dll(self):
        self.start_daemon()
        library = ctypes.CDLL(str(tools.built("libspvopt.dll")))
        self.assertFalse(hasattr(library, "optimizer_run") or hasattr(library, "uv_run"))
        for name in ("client_create", "client_poll", "result_code"):
            getattr(library, f"spvopt_{name}").restype = ctypes.c_void_p
        client = ctypes.c_void_p(library.spvopt_client_create(self.address.encode(), None, None))
        self.addCleanup(library.spvopt_client_destroy, client)
        self.assertEqual(library.spvopt_client_subscribe(client, b"**", None), 0)
        with spvopt.Client(self.address) as editor:
            published = editor.optimize(samples.module(3), name="a", publish=True).module
        result = ctypes.c_void_p(library.spvopt_client_poll(client, tools.HANG_SECONDS * 1000))
        self.addCleanup(library.spvopt_result_destroy, result)
        size = ctypes.c_size_t()
        code = library.spvopt_result_code(result, ctypes.byref(size))
        self.assertEqual(ctypes.string_at(code, size.value), published)
