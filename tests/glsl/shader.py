"""One shader while it is being written."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random
from typing import TypeVar

Item = TypeVar("Item")


class Dice(Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def some(self, items: Sequence[Item], probability: float) -> list[Item]:
        return [item for item in items if self.chance(probability)]

    def threshold(self) -> str:
        """A number that no round value equals, so that rounding decides no comparison with it."""
        return f"{self.uniform(0.1, 0.7):.3f}37"


@dataclass(frozen=True)
class Value:
    """A GLSL expression of type vec4, and a bound on the size of its components."""

    text: str
    bound: float = 1

    def __str__(self) -> str:
        return self.text

    def first(self, width: int) -> str:
        return self.text if width == 4 else f"{self.text}.{'xyzw'[:width]}"


def vector(scalar: str, width: int) -> str:
    return scalar if width == 1 else f"{'' if scalar == 'float' else scalar[0]}vec{width}"


def widen(text: str, width: int) -> str:
    """Makes a vec4 of any scalar or vector."""
    return f"vec4({text})" if width in (1, 4) else f"vec4({text}.{'xyxy' if width == 2 else 'xyzx'})"


# Values are scaled to stay below this, so that ordinary rounding stays far below what the comparison allows.
LARGEST = 32


class Shader:
    def __init__(self, stage: str, dice: Dice) -> None:
        self.stage = stage
        self.dice = dice
        self.extensions: set[str] = set()
        self.declarations: list[str] = []
        self.functions: list[str] = []
        self.body: list[str] = []
        self.sources: list[Value] = []  # these differ from vertex to vertex
        self.indices: list[str] = []  # so do these, which are ints from 0 to 3
        self._names = 0
        self._depth = 1

    def name(self, prefix: str) -> str:
        self._names += 1
        return f"{prefix}{self._names}"

    def declare(self, text: str) -> None:
        if text not in self.declarations:
            self.declarations.append(text)

    def line(self, text: str) -> None:
        self.body.append("    " * self._depth + text)

    @contextmanager
    def block(self, head: str) -> Iterator[None]:
        self.line(head + " {")
        self._depth += 1
        yield
        self._depth -= 1
        self.line("}")

    def local(self, text: str, bound: float = 1) -> Value:
        name = self.name("t")
        self.line(f"vec4 {name} = {text};")
        return Value(name, bound)

    def tamed(self, text: str, bound: float) -> Value:
        if bound > LARGEST:
            return self.local(f"({text}) * {LARGEST / 2 / bound:.3g}", LARGEST / 2)
        return self.local(text, bound)

    def function(self, result: str, parameters: Sequence[str], body: str) -> str:
        name = self.name("f")
        self.functions.append(f"{result} {name}({', '.join(parameters)}) {{ {body} }}")
        return name

    def text(self) -> str:
        extensions = [f"#extension GL_{name} : require" for name in sorted(self.extensions)]
        lines = ["#version 460", *extensions, *self.declarations, *self.functions, "void main() {", *self.body, "}"]
        return "\n".join(lines) + "\n"
