"""The variables in which a signal crosses from one stage to the next."""

from dataclasses import dataclass, field

from shader import Dice, Shader, vector
from signals import Signal

# As many as a geometry shader may have beside its built-in inputs.
LOCATIONS = 14


@dataclass
class Leaf:
    """A scalar or vector that holds one of a signal's values."""

    variable: str
    path: str
    width: int
    bound: float = 0  # of everything that is stored in it


@dataclass
class Variable:
    layout: str
    qualifiers: str
    type: str
    name: str
    length: str = ""


@dataclass
class Carrier:
    signal: Signal
    rate: str  # "", "patch" or "perprimitiveEXT"
    is_array: bool = False
    leaves: list[Leaf] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)
    struct: str = ""

    def declare(self, shader: Shader, direction: str, per_vertex: bool) -> None:
        if self.struct:
            shader.declare(self.struct)
        if self.rate == "perprimitiveEXT":
            shader.extensions.add("EXT_mesh_shader")
        for variable in self.variables:
            layout = variable.layout if direction == "out" else variable.layout.split(", xfb")[0]
            name = variable.name + ("[]" if per_vertex and self.rate != "patch" else "") + variable.length
            words = [f"layout({layout})", self.rate, variable.qualifiers, direction, variable.type, name]
            shader.declare(" ".join(filter(None, words)) + ";")


class Boundary:
    """Gives out the locations between two stages."""

    def __init__(self, dice: Dice, producer: str, interpolations: list[str], captures: bool) -> None:
        self.dice = dice
        self.prefix = producer
        self.interpolations = interpolations
        self.captures = captures
        self.carriers: list[Carrier] = []
        self.location = 0
        self.captured_bytes = 0
        # For each kind of variable, a location that has components left, and the first of those.
        self.gaps: dict[tuple[str, ...], tuple[int, int]] = {}

    def has_room(self, signal: Signal) -> bool:
        return self.location + signal.count + 1 <= LOCATIONS

    def _take(self, count: int) -> int:
        self.location += count
        return self.location - count

    def _qualifiers(self, signal: Signal) -> str:
        if signal.scalar != "float":
            return "flat" if self.interpolations else ""
        interpolations = [name for name in self.interpolations if not (signal.finish and name == "flat")]
        return self.dice.choice(interpolations or [""])

    def _width(self, signal: Signal) -> int:
        return 4 if signal.finish else self.dice.randint(1, 2 if signal.scalar == "double" else 4)

    def _add_variable(self, carrier: Carrier, name: str, qualifiers: str) -> None:
        scalar, width = carrier.signal.scalar, self._width(carrier.signal)
        if scalar == "float" and self.dice.chance(0.05):
            qualifiers = f"{qualifiers} mediump".strip()
        kind = (scalar, qualifiers, carrier.rate)
        location, component = self.gaps.pop(kind, (0, 4))
        if component + width > 4 or scalar == "double" or self.dice.chance(0.6):
            location, component = self._take(1), 0
        self.gaps[kind] = (location, component + width)
        layout = f"location = {location}" + (f", component = {component}" if component else "")
        if self.captures and scalar == "float" and not carrier.signal.finish and self.dice.chance(0.3):
            layout += f", xfb_offset = {self.captured_bytes}"
            self.captured_bytes += 4 * width
        carrier.variables.append(Variable(layout, qualifiers, vector(scalar, width), name))
        carrier.leaves.append(Leaf(name, "", width))

    def _add_array(self, carrier: Carrier, name: str, qualifiers: str) -> None:
        scalar, count, width = carrier.signal.scalar, carrier.signal.count, self._width(carrier.signal)
        variable = Variable(f"location = {self._take(count)}", qualifiers, vector(scalar, width), name, f"[{count}]")
        if scalar == "float" and count > 1 and width > 1 and self.dice.chance(0.3):
            variable.type, variable.length = f"mat{count}x{width}", ""
        carrier.is_array = True
        carrier.variables.append(variable)
        carrier.leaves = [Leaf(name, f"[{index}]", width) for index in range(count)]

    def _add_record(self, carrier: Carrier, name: str, qualifiers: str) -> None:
        signal = carrier.signal
        carrier.leaves = [Leaf(name, f".m{index}", self._width(signal)) for index in range(signal.count)]
        members = [f"{vector(signal.scalar, leaf.width)} {leaf.path[1:]};" for leaf in carrier.leaves]
        layout, type_name = f"location = {self._take(signal.count)}", name.title()
        if self.dice.chance(0.3):
            carrier.struct = f"struct {type_name} {{ {' '.join(members)} }};"
            carrier.variables.append(Variable(layout, qualifiers, type_name, name))
        else:
            body = " ".join(f"{qualifiers} {member}".strip() for member in members)
            carrier.variables.append(Variable(layout, "", f"{type_name} {{ {body} }}", name))

    def add(self, signal: Signal, rate: str = "") -> Carrier:
        carrier = Carrier(signal, rate)
        self._take(self.dice.chance(0.15))
        name, qualifiers = f"{self.prefix}{len(self.carriers)}", self._qualifiers(signal)
        if self.dice.chance(0.4):
            self.dice.choice([self._add_array, self._add_record])(carrier, name, qualifiers)
        else:
            for index in range(signal.count):
                odd_one = not signal.finish and self.dice.chance(0.15)
                self._add_variable(carrier, name + "abc"[index], self._qualifiers(signal) if odd_one else qualifiers)
        self.carriers.append(carrier)
        return carrier
