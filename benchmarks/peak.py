"""Runs a command and writes its peak memory to a file. A child's peak starts at its parent's size, so this is small."""

import resource
import subprocess
import sys

if __name__ == "__main__":
    code = subprocess.call(sys.argv[2:])
    with open(sys.argv[1], "w") as file:
        size = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        file.write(str(size if sys.platform == "darwin" else size * 1024))
    sys.exit(code)
