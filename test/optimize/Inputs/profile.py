"""Prints a profile. Each argument is SECONDS:KERNEL:BLOCK:FORMAT:VALUES, in the struct module's terms."""

import ast
import json
import struct
import sys

kernels = []
for word in sys.argv[1:]:
    seconds, name, block, formats, values = word.split(":")
    arguments = [
        "??" * struct.calcsize(form) if value is None else struct.pack(form, *value).hex()
        for form, value in zip(formats.split(), ast.literal_eval(values), strict=True)
    ]
    shape = {"grid": [4, 1, 1], "block": [int(block), 1, 1], "arguments": arguments}
    times = {"launches": 1, "seconds": float(seconds)}
    kernels.append({"name": name, "shapes": [shape | times]} | times)
print(json.dumps({"format": "kerf-profile", "version": 1, "kernels": kernels}))
