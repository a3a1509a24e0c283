"""Usage: kill_at.py N PYZ ARGS. Runs the zipapp, and kills it before its Nth durable step.

With N as 0 it runs to the end, and prints the number of steps on standard error.
"""

import os
import runpy
import signal
import sys

target, steps = int(sys.argv[1]), 0
EVENTS = ("os.rename", "os.remove", "subprocess.Popen", "socket.connect", "sqlite3.connect")


def step():
    global steps
    steps += 1
    if steps == target:
        os.kill(os.getpid(), signal.SIGKILL)
    if not target:
        os.write(2, b"\nsteps=%d\n" % steps)


def audit(event, args):
    is_write = event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)
    if (event in EVENTS or is_write) and not str(args[0]).endswith((".lock", ".brief")):
        step()


def fsync(descriptor, real=os.fsync):
    step()
    real(descriptor)


os.fsync = fsync
sys.addaudithook(audit)
sys.argv = sys.argv[2:]
runpy.run_path(sys.argv[0], run_name="__main__")
