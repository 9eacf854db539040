#!/usr/bin/env python3
"""Generates GLSL pipelines from seeds, links them in several ways, validates the results and draws them."""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from shader import Dice
from stages import generate

ROOT = Path(__file__).resolve().parents[2]
TOOLS = ROOT / "target/tools/conda/bin"
# A result that an earlier set gave is not checked again, so the sets with the stricter pipeline layout come first.
OPTION_SETS = ["", "--no-pack", "--move-code", "--shared-resources", "--move-code --shared-resources"]
OPTION_SETS += ["--move-code --shared-resources --costs slots", "--portable --strip-unused"]
# With fewer seeds than this, the shares are left to chance.
SEEDS_FOR_SHARES = 20
LEAST_SHARES = {"draw a non-trivial picture": 0.85, "are changed by linking": 0.85, "are changed by --move-code": 0.2}


class Failure(Exception):
    """Its text says what went wrong."""


def run(*command: str | Path, statuses: tuple[int, ...] = (0,), folder: Path | None = None) -> str:
    try:
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600, check=False)
    except subprocess.TimeoutExpired as error:
        raise Failure(str(error)) from error
    if result.returncode not in statuses:
        output = " ".join((result.stdout + result.stderr).split())
        raise Failure(f"{Path(command[0]).name} ended with status {result.returncode}: {output}")
    return result.stdout


def check_slots(report: str, is_portable: bool) -> None:
    for boundary in json.loads(report)["boundaries"]:
        before, after = ([slot["location"] for slot in boundary[time]] for time in ("before", "after"))
        # A portable layout must part variables that share a slot if it cannot join them.
        if (len(after) > len(before) and not is_portable) or max(after, default=0) > max(before, default=0):
            raise Failure(f"the locations after the {boundary['producer']} shader grew from {before} to {after}")


class Case:
    def __init__(self, seed: int, folder: Path, linker: str) -> None:
        dice = Dice(seed)
        self.folder, self.linker = folder, linker
        self.sources = generate(dice)
        self.api = "vulkan1.3" if "mesh" in self.sources else dice.choice(["vulkan1.1", "vulkan1.3"])
        # The optimizer drops the members of a task payload that a stage does not use, so the stages no longer match.
        optimize = [] if "task" in self.sources else ["-Os"]
        self.compiler_options = ["--target-env", self.api, *dice.choices([[], optimize, ["-g"]], [6, 3, 1])[0]]
        self.modules = [folder / "original" / f"{stage}.spv" for stage in self.sources]
        self.valid: set[bytes] = set()

    def validate(self, module: Path) -> bytes:
        words = module.read_bytes()
        if words not in self.valid:
            run(TOOLS / "spirv-val", "--target-env", self.api, "--scalar-block-layout", module)
            self.valid.add(words)
        return words

    def compile(self) -> list[bytes]:
        (self.folder / "original").mkdir(parents=True)
        files = "".join(f"//--- a.{stage}\n{text}" for stage, text in self.sources.items())
        (self.folder / "case.txt").write_text(f"// compile: {' '.join(self.compiler_options)}\n{files}")
        for stage, text in self.sources.items():
            (self.folder / f"a.{stage}").write_text(text)
        # Glslang takes far longer to start than to compile, so it gets many stages at once. But it wrongly finds
        # that a control shader's arrays of arrays do not match the next stage's.
        paths = [f"../a.{stage}" for stage in self.sources]
        for group in [paths[:2], paths[2:]] if "tesc" in self.sources else [paths]:
            run(TOOLS / "glslang", "--quiet", *self.compiler_options, *group, folder=self.folder / "original")
        return [self.validate(module) for module in self.modules]

    def link(self, options: str) -> list[bytes]:
        output = self.folder / ("linked" + options.replace(" ", ""))
        try:
            report = run(*shlex.split(self.linker), *options.split(), "--json", "-o", output, *self.modules)
            check_slots(report, "--portable" in options)
            return [self.validate(output / module.name) for module in self.modules]
        except Failure as failure:
            raise Failure(f"[{options}] {failure}") from failure

    def check(self, draw: Path) -> list[str]:
        """Gives the keys of LEAST_SHARES that hold for this pipeline."""
        original = self.compile()
        results = {options: self.link(options) for options in OPTION_SETS}
        first_to_give: dict[tuple[bytes, ...], str] = {}
        for options, modules in results.items():
            first_to_give.setdefault(tuple(modules), options)
        variants = [word for options in first_to_give.values() for word in ("--variant", options)]
        report = run(draw, "--linker", self.linker, *variants, self.folder / "original", statuses=(0, 1))
        first_line = report.splitlines()[0]
        if not first_line.startswith(("1 same", "same", "trivial")) or "undefined behaviour" in first_line:
            raise Failure(first_line.replace(f"{self.folder}/original  ", ""))
        moves_code = results["--move-code --shared-resources"] != results["--shared-resources"]
        facts = [not first_line.startswith("trivial"), results[""] != original, moves_code]
        return [name for name, holds in zip(LEAST_SHARES, facts) if holds]


@dataclass
class Arguments:
    seeds: range = range(0)
    linker: str = shlex.quote(str(ROOT / "target/debug/stagelink")) + " link"
    draw: Path = ROOT / "target/meson/ctests/draw/draw"
    keep: Path = ROOT / "target/glsl"
    keep_all: bool = False
    jobs: int = os.cpu_count() or 1


def seed_range(text: str) -> range:
    first, _, end = text.partition("..")
    return range(int(first), int(end or int(first) + 1))


def parse_arguments() -> Arguments:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=seed_range, help="one seed, or FIRST..END")
    parser.add_argument("--linker", help="the command that links (default: target/debug/stagelink link)")
    parser.add_argument("--draw", type=Path, help="the draw tool (default: the one in target/meson)")
    parser.add_argument("--keep", type=Path, help="where the files of failing seeds stay (default: target/glsl)")
    parser.add_argument("--keep-all", action="store_true", help="keep the files of passing seeds too")
    parser.add_argument("-j", "--jobs", type=int, help="seeds at a time (default: one for each core)")
    return parser.parse_args(namespace=Arguments())


def try_seed(seed: int, arguments: Arguments) -> list[str]:
    folder = arguments.keep.resolve() / f"seed-{seed}"
    shutil.rmtree(folder, ignore_errors=True)
    try:
        facts = Case(seed, folder, arguments.linker).check(arguments.draw)
    except Failure as failure:
        print(f"{folder}: {failure}", flush=True)
        return []
    if not arguments.keep_all:
        shutil.rmtree(folder)
    return ["passed", *facts]


def main() -> int:
    arguments = parse_arguments()
    with ThreadPoolExecutor(arguments.jobs) as pool:
        outcomes = pool.map(lambda seed: try_seed(seed, arguments), arguments.seeds)
        counts = Counter(fact for facts in outcomes for fact in facts)
    passed, failed = counts["passed"], len(arguments.seeds) - counts["passed"]
    print(f"{passed} passed, {failed} failed. Of those that passed:")
    too_few = False
    for name, share in LEAST_SHARES.items():
        is_short = passed >= SEEDS_FOR_SHARES and counts[name] < share * passed
        print(f"{counts[name]:6} {name}" + (f", which is below {share:.0%}" if is_short else ""))
        too_few |= is_short
    return int(failed > 0 or passed == 0 or too_few)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OSError as error:
        sys.exit(f"run.py: {error}. See docs/testing.md for what it needs.")
