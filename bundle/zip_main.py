"""The zipapp's `__main__`."""

import sys

# The hooks that the first release installed run this code with the zipapp not yet on the path.
sys.path.insert(0, sys.argv[0])

import start

sys.path.remove(sys.argv[0])
start.main(sys.argv[0])
