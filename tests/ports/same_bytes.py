"""Compares another system's build of libspvopt with the command that was built for this one."""

import tempfile
from pathlib import Path

from support import shader, tools

OPTIONS = [{"pipeline": "O", "debugInfo": "keep"}, {"pipeline": "legalize-hlsl,Os", "debugInfo": "lines"}]


def check(test, *optimize_files):
    folder = Path(test.enterContext(tempfile.TemporaryDirectory()))
    shaders = [each for each in shader.find() if each.suits_any_pipeline and not each.values("needs")]
    names = {f"{number}.spv": each for number, each in enumerate(shaders)}
    for name, each in names.items():
        (folder / name).write_bytes(each.build(True))
    for options in OPTIONS:
        tools.run(*optimize_files, *(f"{name}={value}" for name, value in options.items()), *names, cwd=folder)
        with tempfile.TemporaryDirectory() as ours:
            tools.run(tools.built("spvopt"), f"--passes={options['pipeline']}", f"--debug-info={options['debugInfo']}",
                      *names, "-o", ours, cwd=folder, check=False)
            made = {path.name: path.read_bytes() for path in Path(ours).iterdir()}
        test.assertGreater(len(made), 0.9 * len(names))
        test.assertEqual([str(names[name].path) for name, module in made.items()
                          if (folder / f"{name}.out").read_bytes() != module], [], options)
