#!/usr/bin/env python3
"""Runs piglit through zink on lavapipe, without the layer and with it, above the validation layer.

Fails if a result changes, if a validation message appears, or if too few pipelines are linked.
"""

import argparse
import ast
import gzip
import json
import os
import platform
import re
import signal
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

LIBRARIES = f"usr/lib/{platform.machine()}-linux-gnu"
PIGLIT = Path("/") / LIBRARIES / "piglit"
TOOLS = Path(__file__).resolve().parents[2] / "target/tools"
VALIDATION = "VK_LAYER_KHRONOS_validation"
LAYER = "VK_LAYER_STAGELINK_link"

VARIANTS = {
    "default": {},
    "all options": {"VK_LINK_MOVE_CODE": "true", "VK_LINK_SHARED_RESOURCES": "true", "VK_LINK_EXTRA_SLOTS": "1"},
    "fewest slots": {"VK_LINK_MOVE_CODE": "true", "VK_LINK_SHARED_RESOURCES": "true", "VK_LINK_COSTS": "slots"},
}
# Shader tests that share a process. Starting one takes ten times as long as a test.
BATCH = 25
SECONDS_ALLOWED = 300


@dataclass(frozen=True)
class Test:
    name: str
    command: tuple[str, ...]

    @property
    def is_shader_test(self) -> bool:
        return self.command[0] == "shader_runner"


@dataclass
class Run:
    results: list[str]
    messages: set[str]
    log: str


@dataclass
class Tally:
    """What one variant did."""

    results: Counter[str] = field(default_factory=Counter)
    pipelines: Counter[str] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)


def load_tests(profile: str, pattern: str) -> list[Test]:
    with gzip.open(PIGLIT / f"tests/{profile}.xml.gz") as file:
        tests = [
            Test(test.attrib["name"], tuple(ast.literal_eval(option.attrib["value"])))
            for test in ElementTree.parse(file).iter("Test")
            if re.search(pattern, test.attrib["name"])
            for option in test.iterfind("option[@name='command']")
        ]
    return sorted(tests, key=lambda test: test.name)


def choose_tests(every: int, every_generated: int, pattern: str) -> list[Test]:
    shaders = load_tests("shader", "@execution@|tessellation|geometry|transform_feedback")
    programs = load_tests("opengl", "tessellation|geometry|transform.feedback|xfb")
    generated = [test for test in shaders if test.command[1].startswith("generated_tests")]
    written = [test for test in shaders if not test.command[1].startswith("generated_tests")]
    chosen = written[::every] + generated[::every_generated] + programs[::every]
    return [test for test in chosen if re.search(pattern, test.name)]


def batches(tests: list[Test]) -> Iterator[list[Test]]:
    shaders = [test for test in tests if test.is_shader_test]
    yield from ([test] for test in tests if not test.is_shader_test)
    yield from (shaders[at : at + BATCH] for at in range(0, len(shaders), BATCH))


def environment(layer_folder: Path, home: str) -> dict[str, str]:
    return {
        "HOME": home,
        "XDG_RUNTIME_DIR": home,
        "GALLIUM_DRIVER": "zink",
        "LIBGL_ALWAYS_SOFTWARE": "1",
        "PIGLIT_PLATFORM": "surfaceless_egl",
        "PIGLIT_SOURCE_DIR": str(PIGLIT),
        "GALLIVM_PERF": "nopt",
        "LP_NUM_THREADS": "1",
        "MESA_SHADER_CACHE_DISABLE": "true",
        "LD_LIBRARY_PATH": f"{TOOLS}/conda/lib:{TOOLS}/mesa/{LIBRARIES}",
        "VK_DRIVER_FILES": f"{TOOLS}/mesa/usr/share/vulkan/icd.d/lvp_icd.json",
        # Debian 12's loader stacks layers in the order in which it finds them.
        "VK_LAYER_PATH": f"{layer_folder}:{TOOLS}/conda/share/vulkan/explicit_layer.d",
        "VK_LOADER_LAYERS_DISABLE": "~implicit~",
        "VK_LAYER_CHECK_SHADERS_CACHING": "false",
        "VK_LAYER_ENABLE_MESSAGE_LIMIT": "false",
        "VK_LAYER_REPORT_FLAGS": "error,warn,perf",
    }


def results_in(line: str, is_batch: bool) -> list[str]:
    report = json.loads(line.removeprefix("PIGLIT: ")) if line.startswith("PIGLIT: {") else {}
    if is_batch:
        return list(report.get("subtest", {}).values())
    return [report["result"]] if "result" in report else []


def run(tests: list[Test], env: dict[str, str]) -> Run:
    program, *arguments = tests[0].command
    if len(tests) > 1:
        arguments = [test.command[1] for test in tests] + ["-report-subtests"]
    command = [str(PIGLIT / "bin" / program), *arguments, "-auto", "-fbo"]
    results: list[str] = []
    messages: set[str] = set()
    with tempfile.TemporaryFile() as log:
        with subprocess.Popen(command, cwd=PIGLIT, env=env, stdout=subprocess.PIPE, stderr=log) as process:
            deadline = threading.Timer(SECONDS_ALLOWED, process.terminate)
            deadline.start()
            for raw in process.stdout or ():
                line = raw.decode(errors="replace")
                messages.update(re.findall(r"Validation [\w ]+: \[ (\S+) \]", line))
                results += results_in(line, is_batch=len(tests) > 1)
                if len(results) == len(tests):
                    # At exit, zink's threads may still call the validation layer while its tables are destroyed.
                    # That ends in false messages, a crash or a hang.
                    process.kill()
                    break
            status = process.wait()
            deadline.cancel()
        if len(results) != len(tests):
            results = ["timeout" if status == -signal.SIGTERM else "crash" if status < 0 else "no result"]
        log.seek(0)
        return Run(results, messages, log.read().decode(errors="replace"))


def count_pipelines(log: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for outcome, before, after in re.findall(
        r"^stagelink: pipeline \d+[^:]*: (.*?)(?:; slots: (\d+) before, (\d+) after)?$", log, re.MULTILINE
    ):
        counts[outcome] += 1
        counts["slots before"] += int(before or 0)
        counts["slots after"] += int(after or 0)
    return counts


def compare(tests: list[Test], env: dict[str, str]) -> list[tuple[str, Tally]]:
    """Runs a batch under each variant. One that ends early or differs is run again in halves."""

    def in_halves() -> list[tuple[str, Tally]]:
        return compare(tests[: len(tests) // 2], env) + compare(tests[len(tests) // 2 :], env)

    before = run(tests, env | {"VK_INSTANCE_LAYERS": VALIDATION})
    if len(before.results) != len(tests):
        return in_halves()
    tallies = []
    for variant, settings in VARIANTS.items():
        after = run(tests, env | settings | {"VK_INSTANCE_LAYERS": f"{LAYER}:{VALIDATION}", "VK_LINK_LOG": "pipelines"})
        faults = [f"new message {message}" for message in sorted(after.messages - before.messages)]
        if after.results != before.results:
            faults.append(f"{before.results[0]} became {after.results[0]}")
        if faults and len(tests) > 1:
            halves = in_halves()
            if any(tally.faults for _, tally in halves):
                return halves
            faults = ["differs only in the batch that it starts"]
        named = [f"{tests[0].name}: {fault}" for fault in faults]
        tallies.append((variant, Tally(Counter(after.results), count_pipelines(after.log), named)))
    return tallies


def check_order(env: dict[str, str], test: Test) -> None:
    log = run([test], env | {"VK_INSTANCE_LAYERS": f"{LAYER}:{VALIDATION}", "VK_LOADER_DEBUG": "layer"}).log
    stack = re.findall(r"VK_LAYER_\w+$", log.partition("vkCreateDevice layer callstack")[2], re.MULTILINE)
    if stack[:2] != [LAYER, VALIDATION]:
        sys.exit(f"the layers are {stack}, not ours above validation:\n{log}")


def judge(variant: str, tally: Tally) -> bool:
    print(f"{variant}: {', '.join(f'{count} {result}' for result, count in tally.results.most_common())}")
    for outcome, count in sorted(tally.pipelines.items()):
        print(f"{count:8} {outcome}")
    linked = tally.pipelines["changed"] + tally.pipelines["unchanged"]
    passed = sum(count for outcome, count in tally.pipelines.items() if outcome.startswith("passed through"))
    if tally.pipelines["changed"] == 0 or tally.results["pass"] == 0:
        tally.faults.append("nothing was linked and drawn")
    if passed >= 0.02 * (linked + passed):
        tally.faults.append(f"{passed} of {linked + passed} pipelines passed through")
    for fault in tally.faults:
        print(f"  FAULT {fault}")
    return not tally.faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("layer", type=Path, help="the folder with the layer's manifest")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="run every Nth test that people wrote")
    parser.add_argument("--every-generated", type=int, default=1, metavar="N", help="and every Nth generated one")
    parser.add_argument("--only", default="", metavar="REGEX", help="of those, the ones whose names match")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    tests = choose_tests(arguments.every, arguments.every_generated, arguments.only)
    if not tests:
        sys.exit("no test matches")

    totals = {variant: Tally() for variant in VARIANTS}
    with tempfile.TemporaryDirectory() as home, ThreadPoolExecutor(arguments.jobs) as pool:
        env = environment(arguments.layer.resolve(), home)
        check_order(
            env, Test("sanity", ("shader_runner", "tests/spec/arb_tessellation_shader/execution/sanity.shader_test"))
        )
        for tallies in pool.map(lambda batch: compare(batch, env), batches(tests)):
            for variant, tally in tallies:
                totals[variant].results += tally.results
                totals[variant].pipelines += tally.pipelines
                totals[variant].faults += tally.faults
                for fault in tally.faults:
                    print(f"{variant}: {fault}", file=sys.stderr)
    verdicts = [judge(variant, tally) for variant, tally in totals.items()]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
