#!/usr/bin/env python3
"""Prints, one to a line, the arguments with which a built Mesa compiled or linked a part of itself."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

MESON_ADDS = ("-Wl,-soname", "-Wl,--start-group", "-Wl,--end-group")


def compile_arguments(build):
    """NIR's definitions and errors, and its include directories as system ones, so that only our code warns."""
    commands = json.loads((build / "compile_commands.json").read_text())
    words = next(shlex.split(entry["command"]) for entry in commands if entry["file"].endswith("compiler/nir/nir.c"))
    options = [word for word in words if word.startswith(("-D", "-Werror=")) and '"' not in word]
    return options + [f"-isystem{(build / word[2:]).resolve()}" for word in words if word.startswith("-I")]


def gallium(build):
    """The library that holds the OpenGL drivers, if it has been built."""
    return [path for path in (build / "src/gallium/targets/dri").glob("libgallium-*.so") if path.is_file()]


def link_arguments(build, library):
    """What a library was linked from."""
    target = str(Path(library).relative_to(build))
    listing = subprocess.run(["ninja", "-t", "commands", target], cwd=build, check=True, capture_output=True, text=True)
    words = shlex.split(listing.stdout.splitlines()[-1])
    words = [word for word in words[words.index("-o") + 2 :] if not word.startswith(MESON_ADDS)]
    return [word if word.startswith("-") else str(build / word) for word in words]


if __name__ == "__main__":
    query = {"compile": compile_arguments, "gallium": gallium, "link": link_arguments}[sys.argv[1]]
    for line in query(Path(sys.argv[2]), *sys.argv[3:]):
        print(line)
