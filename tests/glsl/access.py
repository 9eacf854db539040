"""The ways in which a shader writes and reads varyings."""

from collections.abc import Callable

from arithmetic import Arithmetic
from shader import Value, vector, widen
from varyings import Carrier, Leaf


def place(carrier: Carrier, leaf: Leaf, vertex: str, path: str | None = None) -> str:
    """`vertex` is empty where the variable is no array of vertices."""
    subscript = f"[{vertex}]" if vertex and carrier.rate != "patch" else ""
    return leaf.variable + subscript + (leaf.path if path is None else path)


def encode(carrier: Carrier, leaf: Leaf, value: Value) -> str:
    text, scalar = value.first(leaf.width), carrier.signal.scalar
    if scalar == "float" or carrier.signal.finish:
        return text
    if scalar != "double":
        text = f"{'abs' if scalar == 'uint' else ''}({text}) * 2.0 + 0.1371"
    return f"{vector(scalar, leaf.width)}({text})"


def decode(work: Arithmetic, carrier: Carrier, leaf: Leaf, text: str) -> Value:
    if carrier.signal.finish:
        name = work.shader.name("t")
        work.shader.line(f"{vector(carrier.signal.scalar, 4)} {name} = {text};")
        return Value(name)
    halve = " * 0.5" if carrier.signal.scalar in ("int", "uint") else ""
    return work.shader.local(widen(text, leaf.width) + halve, leaf.bound)


def store(work: Arithmetic, carrier: Carrier, vertex: str, values: list[Value]) -> None:
    shader, dice, leaves = work.shader, work.dice, carrier.leaves
    for leaf, value in zip(leaves, values):
        leaf.bound = max(leaf.bound, value.bound, 1)
    encoded = [encode(carrier, leaf, value) for leaf, value in zip(leaves, values)]
    types = [vector(carrier.signal.scalar, leaf.width) for leaf in leaves]

    if dice.chance(0.2):
        # A control shader may index its outputs only with gl_InvocationID itself.
        passed = [vertex] if vertex and shader.stage == "mesh" else []
        parameters = [f"{type_name} a{index}" for index, type_name in enumerate(types)] + ["int at"] * len(passed)
        stores = [f"{place(carrier, leaf, 'at' if passed else vertex)} = a{k};" for k, leaf in enumerate(leaves)]
        shader.line(f"{shader.function('void', parameters, ' '.join(stores))}({', '.join(encoded + passed)});")
    elif carrier.is_array and dice.chance(0.5):
        name = shader.name("list")
        shader.line(f"{types[0]} {name}[] = {{{', '.join(encoded)}}};")
        shader.line(f"for (int k = 0; k < {len(leaves)}; k++) {place(carrier, leaves[0], vertex, '[k]')} = {name}[k];")
    else:
        for leaf, text in zip(leaves, encoded):
            # Lavapipe loses a store to one component of a mesh shader's output.
            in_parts = leaf.width > 1 and shader.stage != "mesh" and dice.chance(0.15)
            parts = ["." + name for name in "xyzw"[: leaf.width]] if in_parts else [""]
            shader.line(" ".join(f"{place(carrier, leaf, vertex)}{part} = {text}{part};" for part in parts))


def write(work: Arithmetic, carrier: Carrier, vertex: str, make: Callable[[], list[Value]]) -> None:
    """Every path stores to every component, and some paths do so twice."""
    shader, style = work.shader, work.dice.choices(["once", "twice", "maybe again", "either"], [12, 2, 1, 1])[0]
    first = make()
    if style == "either":
        second = make()
        with shader.block(f"if ({work.condition()})"):
            store(work, carrier, vertex, first)
        with shader.block("else"):
            store(work, carrier, vertex, second)
        return
    store(work, carrier, vertex, first)
    if style == "twice":
        store(work, carrier, vertex, make())
    elif style == "maybe again":
        second = make()
        with shader.block(f"if ({work.dice.choice([work.condition(), work.index() + ' > 1'])})"):
            store(work, carrier, vertex, second)


# Reads an input, given a function from a vertex's index to the input's place at that vertex.
Fetch = Callable[[Callable[[str], str]], str]


def read(work: Arithmetic, carrier: Carrier, fetch: Fetch) -> list[Value]:
    """A delicate signal is read whole. Of another, an array may be read through a variable index."""
    leaves, dice = carrier.leaves, work.dice

    def load(leaf: Leaf, path: str | None = None) -> Value:
        return decode(work, carrier, leaf, fetch(lambda vertex: place(carrier, leaf, vertex, path)))

    if carrier.signal.finish or not carrier.is_array or dice.chance(0.5):
        return [load(leaf) for leaf in leaves]
    largest = max(leaves, key=lambda leaf: leaf.bound)
    if dice.chance(0.5):
        return [load(largest, f"[{work.index()} % {len(leaves)}]")]
    total = work.shader.local("vec4(0.0)", largest.bound)
    with work.shader.block(f"for (int k = 0; k < {len(leaves)}; k++)"):
        work.shader.line(f"{total} += {load(largest, '[k]')} / float(k + 2);")
    return [total]
