"""SECONDS: a program to record, with varied stacks some tens of frames deep."""

import ast
import os
import sys
import time

print(os.getpid(), flush=True)
with open(ast.__file__) as file:
    tree = ast.parse(file.read())
end = time.monotonic() + float(sys.argv[1])
while time.monotonic() < end:
    ast.unparse(tree)
