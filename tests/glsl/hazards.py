"""Delicate signals, whose reader magnifies the last bits, or is defined only under a test.

Their values differ at every vertex. Even an interpolated constant arrives with an error, which folding it rightly removes.
"""

from arithmetic import Arithmetic
from shader import Dice, Value
from signals import Signal


def lively(work: Arithmetic, count: int) -> list[Value]:
    """Values that are unrelated, or affine in one."""
    values = [work.shader.local(f"sin(seed * {work.dice.uniform(1, 3):.2f})")]
    while len(values) < count:
        values.append(work.shader.local(work.dice.choice([f"{values[0]} * 0.7 + 0.1", "cos(seed.yzwx * 2.0)"])))
    return values


def hashed(work: Arithmetic, values: list[Value]) -> Value:
    angle = work.dice.choice([f"vec4(dot({values[-1]}.xy, vec2(12.9898, 78.233)))", f"{values[-1]} * 91.3 + 0.7"])
    noise = work.shader.local(f"sin({angle}) * 43758.5453")
    wrap = work.dice.choice(
        [
            "fract({0})",
            "{0} - floor({0})",
            "{0} - trunc({0})",
            "{0} - roundEven({0})",
            "mod({0}, 1.0)",
            "modf({0}, {0})",
            "vec4(ivec4({0} * 16.0) & 15) / 16.0",
            "vec4(floatBitsToUint({0}) & 255u) / 256.0",
            "sin({0})",
        ]
    )
    return work.shader.local(wrap.format(noise) + "".join(f" + {value}" for value in values[:-1]), 2)


def nearly_equal(work: Arithmetic, count: int) -> list[Value]:
    a, b = lively(work, 1) + lively(work, 1)
    now = work.shader.local(f"{a} * 500.0")
    before = work.shader.local(f"{now} + {b} * 0.001")
    return [now, before, work.shader.local(f"({before} - {now}) * 1000.0")]


def motion(work: Arithmetic, values: list[Value]) -> Value:
    now, before, change = values
    return work.shader.local(f"{change} + sin({now} * {before} * 1e-6)", 2)


def far_from_origin(work: Arithmetic, count: int) -> list[Value]:
    origin = work.shader.local(f"{work.uniforms.value()} * 10000.0")
    world = work.shader.local(f"{lively(work, 1)[0]} + {origin}")
    return [world, work.shader.local(f"{world} - ({origin} + {work.coefficient()})")]


def facet_normal(work: Arithmetic, values: list[Value]) -> Value:
    world, near = values
    normal = f"normalize(cross(dFdx({near}.xyz), dFdy({near}.xyz)) + 1e-9)"
    return work.shader.local(f"vec4({normal}, length({world}) * 1e-5)")


def slope(work: Arithmetic, values: list[Value]) -> Value:
    shifted = work.shader.local(f"{values[0]} + {values[1]} + {work.dice.choice(['0.5', '900.0', '20000.0'])}")
    derivative = work.dice.choice(["dFdx", "dFdyFine", "fwidth"])
    return work.shader.local(f"clamp({derivative}({shifted}) * {work.dice.choice(['1.0', '30.0'])}, -2.0, 2.0)", 2)


def soft_edge(work: Arithmetic, values: list[Value]) -> Value:
    """With no softness the quotient is infinite, and the edge is hard."""
    return work.shader.local(f"clamp(({values[0]} - {values[1]}) / float({work.uniforms.integer()}), 0.0, 1.0)")


def stripes(work: Arithmetic, values: list[Value]) -> Value:
    moved = work.shader.local(f"{values[0]} * 3.0 + {values[1]} + 4096.0")
    return work.shader.local(work.dice.choice([f"fract({moved})", f"({moved} - 4096.0) * 4.0"]), 16)


def small_integers(work: Arithmetic, count: int) -> list[Value]:
    return [Value(f"ivec4({', '.join(work.index() for _ in range(4))})") for _ in range(count)]


def guarded_division(work: Arithmetic, values: list[Value]) -> Value:
    a, n = values
    result = work.shader.local("vec4(0.0)", 3)
    operator = work.dice.choice("/%")
    guarded = [
        f"if ({n}.x != 0) {result} = vec4({a}.x {operator} {n}.x);",
        f"if (all(notEqual({n}.xy, ivec2(0)))) {result} = vec4(({a}.xy {operator} {n}.xy).x);",
        f"for (int k = 0; k < {n}.x; k++) {result}[k] = float({a}.y {operator} {n}.x);",
    ]
    work.shader.line(work.dice.choice(guarded))
    return result


def waterfall(work: Arithmetic, values: list[Value]) -> Value:
    """Each round of the loop serves the invocations that share one key."""
    work.shader.extensions.add("KHR_shader_subgroup_arithmetic")
    result, key = work.shader.local("vec4(0.0)", 4), "(int(gl_FragCoord.x) & 3)"
    serve = f"{result} = {values[0]} + float(subgroupMax({key})); break;"
    work.shader.line(f"for (;;) if (subgroupMin({key}) == {key}) {{ {serve} }}")
    return result


def delicate_signal(dice: Dice) -> Signal:
    return dice.choice(
        [
            Signal(1, lively, hashed),
            Signal(2, lively, hashed),
            Signal(3, nearly_equal, motion),
            Signal(2, far_from_origin, facet_normal),
            Signal(2, lively, slope),
            Signal(2, lively, soft_edge),
            Signal(2, lively, stripes),
            Signal(2, small_integers, guarded_division, "int"),
            Signal(1, lively, waterfall),
        ]
    )
