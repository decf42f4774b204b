"""Compilers for tests that are about the order of events, or about a compiler that cannot be installed."""

import base64
import os
import shlex

from support import samples
from support.daemon import wait_until

# A source is the name of a sample module, which the script copies. One called `held` waits at a gate first, and one
# called `broken` prints what follows that word.
SCRIPT = r"""#!/bin/sh
here=$(dirname "$0")
read -r word <"$1"
case $word in
held) echo $$ >"$here/pid.new"; mv "$here/pid.new" "$here/pid"; read -r word <"$here/gate" ;;
broken) tail -n +2 "$1" >&2; exit 1 ;;
crash) kill -9 $$ ;;
silent) exit 0 ;;
esac
exec cp "$here/$word.spv" "$2"
"""


class StandIn:
    def __init__(self, folder):
        self.folder = folder / "the compiler"
        self.folder.mkdir()
        script = self.folder / "compile"
        script.write_text(SCRIPT)
        script.chmod(0o755)
        os.mkfifo(self.folder / "gate")
        for tag in range(1, 10):
            (self.folder / f"{tag}.spv").write_bytes(samples.module(tag))
        (self.folder / "junk.spv").write_bytes(samples.NOT_A_MODULE)
        self.flag = f"--compiler={shlex.quote(str(script))} {{input}} {{output}}"

    def held_process(self):
        wait_until((self.folder / "pid").exists)
        return int((self.folder / "pid").read_text())


def is_running(pid):
    return os.path.exists(f"/proc/{pid}")


def tag_in(change):
    return samples.tag_of(base64.b64decode(change["module"])) if "module" in change else None


def recorder(folder, name):
    """A program of this name that only prints its arguments, as an error."""
    script = folder / "bin" / name
    script.parent.mkdir(exist_ok=True)
    script.write_text("#!/bin/sh\nprintf 'error: '; printf '%s|' \"$@\"; exit 1\n")
    script.chmod(0o755)
    return str(script.parent)
