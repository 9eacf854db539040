"""Sets of related values that one stage computes and the next reads."""

from collections.abc import Callable
from dataclasses import dataclass

from arithmetic import Arithmetic
from shader import Dice, Value


@dataclass(frozen=True)
class Signal:
    count: int
    # Gives that many values, and others each time it is called.
    make: Callable[[Arithmetic, int], list[Value]]
    # A delicate signal travels whole and unchanged to the fragment shader, which makes a colour of it with this.
    finish: Callable[[Arithmetic, list[Value]], Value] | None = None
    scalar: str = "float"


def varied(work: Arithmetic, count: int) -> list[Value]:
    return [work.varied() for _ in range(count)]


def constants(work: Arithmetic, count: int) -> list[Value]:
    return [work.constant() for _ in range(count)]


def uniform_expressions(work: Arithmetic, count: int) -> list[Value]:
    return [work.uniform_expression() for _ in range(count)]


def partly_varied(work: Arithmetic, count: int) -> list[Value]:
    return [work.splice(work.varied(), work.coefficient()) for _ in range(count)]


def duplicates(work: Arithmetic, count: int) -> list[Value]:
    value = work.varied()
    return [value if work.dice.chance(0.7) else Value(f"{value}.yxwz", value.bound) for _ in range(count)]


def affine_family(work: Arithmetic, count: int) -> list[Value]:
    family = [work.varied()]
    while len(family) <= count:
        family.append(work.affine(work.dice.choice(family), work.coefficient()))
    return work.dice.sample(family, count)


def ordinary_signal(dice: Dice) -> Signal:
    make = dice.choices(
        [varied, constants, uniform_expressions, partly_varied, duplicates, affine_family], [4, 1, 4, 2, 2, 4]
    )[0]
    count = dice.randint(2, 3) if make in (duplicates, affine_family) else dice.choice([1, 1, 2, 3])
    return Signal(count, make, scalar=dice.choices(["float", "int", "uint", "double"], [20, 2, 2, 1])[0])
