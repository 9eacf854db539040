#!/usr/bin/env python3
"""Runs piglit on a Mesa driver as it was built and with stagelink standing in, and compares."""

import argparse
import ast
import collections
import gzip
import json
import os
import re
import shlex
import subprocess
import sys
import sysconfig
import tempfile
import xml.etree.ElementTree as ET
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PIGLIT = Path(os.environ.get("PIGLIT_ROOT") or f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}/piglit")
PROGRAMS = re.compile(r"varying-packing|transform.feedback|xfb", re.IGNORECASE)
SECONDS_PER_TEST = 300
SKIPPED = 77


def commands(cases):
    """The shader tests that `cases` lists, then the varying-packing and transform-feedback programs."""
    lines = cases.read_text().splitlines() if cases else []
    found = [["shader_runner", line] for line in lines if line and not line.startswith("#")]
    with gzip.open(PIGLIT / "tests/opengl.xml.gz") as profile:
        for test in ET.parse(profile).getroot():
            if test.get("type") == "gl" and PROGRAMS.search(test.get("name")):
                found.append(ast.literal_eval(test.find("option[@name='command']").get("value")))
    return [shlex.join(command) for command in found]


def run(command, environment):
    """Returns piglit's verdict and the program's output."""
    program, *arguments = shlex.split(command)
    try:
        done = subprocess.run(
            [PIGLIT / "bin" / program, *arguments, "-auto", "-fbo"],
            cwd=PIGLIT,
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=SECONDS_PER_TEST,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return "timeout", ""
    output = done.stdout.decode(errors="replace")
    verdicts = re.findall(r'PIGLIT: {"result": "(\w+)"', output)
    return verdicts[-1] if verdicts and done.returncode >= 0 else "crash", output


def plain_verdicts(names, environment, cache):
    """Verdicts without stagelink. They are kept in `cache`, since they change only with Mesa."""
    verdicts = json.loads(cache.read_text()) if cache.exists() else {}
    for name in names:
        if name not in verdicts:
            verdicts[name] = run(name, environment)[0]
            cache.write_text(json.dumps(verdicts, indent=0))
    return verdicts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--driver", choices=["llvmpipe", "softpipe"], required=True)
    parser.add_argument("--mesa-build", type=Path, required=True)
    parser.add_argument("--dispatch", type=Path, required=True, help="the library built from piglit_dispatch.c")
    parser.add_argument("--relinked", type=Path, required=True, help="libgallium with stagelink standing in")
    parser.add_argument("--cases", type=Path, default=os.environ.get("SLK_PIGLIT_CASES"), help="shader tests")
    parser.add_argument("--filter", default="", help="run only commands that match this pattern")
    parser.add_argument("--every", type=int, default=1, help="run only every Nth command")
    parser.add_argument("--jobs", type=int, default=1, help="run this many tests at once")
    args = parser.parse_args()
    if not PIGLIT.is_dir():
        print(f"piglit is not in {PIGLIT}; set PIGLIT_ROOT")
        return SKIPPED

    plain = {
        "PIGLIT_PLATFORM": "surfaceless_egl",
        "PIGLIT_SOURCE_DIR": str(PIGLIT),
        "LIBGL_ALWAYS_SOFTWARE": "1",
        "GALLIUM_DRIVER": args.driver,
        "LP_NUM_THREADS": "0",
        "MESA_SHADER_CACHE_DISABLE": "true",
        "LD_LIBRARY_PATH": f"{args.mesa_build}/src/egl:{args.mesa_build}/src/mapi/es2api",
        "LD_PRELOAD": str(args.dispatch.resolve()),
    }
    names = [name for name in commands(args.cases) if re.search(args.filter, name)][:: args.every]
    built = (args.mesa_build / "src/gallium/targets/dri" / args.relinked.name).stat().st_mtime_ns
    before = plain_verdicts(names, plain, args.relinked.parent / f"{args.driver}-{built}.json")
    passing = [name for name in names if before[name] == "pass"]

    regressions = 0
    with tempfile.NamedTemporaryFile("r") as log, ThreadPoolExecutor(args.jobs) as pool:
        search_path = f"{args.relinked.parent.resolve()}:{plain['LD_LIBRARY_PATH']}"
        ours = plain | {"LD_LIBRARY_PATH": search_path, "SLK_CALL_LOG": log.name}
        for name, (verdict, output) in zip(passing, pool.map(lambda name: run(name, ours), passing), strict=True):
            if verdict != "pass" or "stagelink:" in output:
                regressions += verdict != "pass"
                print(f"{verdict}: {name}", *output.splitlines()[-6:], sep="\n    ", flush=True)
        calls = collections.Counter(log.read().splitlines())

    functions = sorted({line.split()[0] for line in calls})
    fallbacks = sum(calls[f"{function} fallback"] for function in functions)
    for function in functions:
        print(f"{function}: {calls[f'{function} done']} calls done, {calls[f'{function} fallback']} fell back")
    print(f"without stagelink: {dict(collections.Counter(before[name] for name in names))}")
    print(f"with stagelink: {len(passing) - regressions} of those {len(passing)} pass")
    return int(regressions > 0 or fallbacks > 0 or not calls)


if __name__ == "__main__":
    sys.exit(main())
