"""Start kernels by forking a process that has already imported the large libraries.

Each is still a real kernel in a process of its own, and imports skillkit for itself.
nbval and the browser tests start theirs in the usual way.
"""

import gc
import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from importlib import import_module

import psutil

# Not ipywidgets, which looks for its kernel when it is imported.
LIBRARIES = ["ipykernel.kernelapp", "ipykernel.debugger", "openai.resources.chat", "mcp"]
LIBRARIES += ["matplotlib.figure", "yaml"]


class Kernel(psutil.Process):
    """What jupyter_client needs of a `Popen`."""

    stdin = stdout = stderr = None

    def poll(self):
        return None if self.is_running() else 0


@contextmanager
def forking():
    """A function to take the place of jupyter_client's `launch_kernel`."""
    command, pipe = [sys.executable, "-P", "-Xfrozen_modules=off", __file__], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as parent:

        def launch(command, cwd, env, **_):
            options = [*command[command.index("-f") :], f"--IPKernelApp.parent_handle={parent.pid}"]
            print(json.dumps([options, cwd, env]), file=parent.stdin, flush=True)
            return Kernel(int(parent.stdout.readline()))

        yield launch


def become_kernel(options, folder, variables):
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.setsid()  # before the id is known, since jupyter_client signals the whole group
    print(os.getpid(), flush=True)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    import_module("ipykernel.kernelapp").launch_new_instance(options)


if __name__ == "__main__":
    for library in LIBRARIES:
        import_module(library)
    gc.freeze()  # or each kernel's collector would go through all of that
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # nobody waits for a kernel that has ended
    for line in sys.stdin:
        if os.fork() == 0:
            become_kernel(*json.loads(line))
            break
