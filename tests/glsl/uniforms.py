"""A pipeline's buffers and push constants, of which each stage declares its own view."""

from dataclasses import dataclass, field

from shader import Dice, Shader, Value, vector, widen

# The draw tool fills buffers with floats up to this size.
BOUND = 4
PUSH_CONSTANT_BYTES = 128
STRUCT = "struct Light { vec3 color; float range; vec2 cone; };"


def round_up(number: int, step: int) -> int:
    return -(-number // step) * step


@dataclass(frozen=True)
class Member:
    name: str
    kind: str  # "float", "int", "matrix" or "struct"
    width: int
    length: int = 0  # of an array
    row_major: bool = False

    def alignment(self, layout: str) -> int:
        if layout == "scalar":
            return 4
        if self.kind == "struct" or (layout == "std140" and (self.length or self.kind == "matrix")):
            return 16
        return 16 if self.width == 3 else 4 * self.width

    def size(self, layout: str) -> int:
        padded = round_up(24 if self.kind == "struct" else 4 * self.width, self.alignment(layout))
        if self.kind in ("float", "int") and not self.length:
            return 4 * self.width
        return padded * (self.width if self.kind == "matrix" else 1) * max(self.length, 1)

    def declaration(self, offset: int) -> str:
        type_name = {"matrix": f"mat{self.width}", "struct": "Light"}.get(self.kind) or vector(self.kind, self.width)
        order = ", row_major" if self.row_major else ""
        return f"layout(offset = {offset}{order}) {type_name} {self.name}{f'[{self.length}]' if self.length else ''};"


@dataclass
class Block:
    name: str
    place: str  # "push_constant", or the set and binding
    layout: str
    storage: str = "uniform"
    offsets: dict[Member, int] = field(default_factory=dict)
    size: int = 0

    def add(self, member: Member, most_bytes: int) -> None:
        offset = round_up(self.size, member.alignment(self.layout))
        if offset + member.size(self.layout) <= most_bytes:
            self.offsets[member] = offset
            self.size = offset + member.size(self.layout)


def random_member(dice: Dice, name: str) -> Member:
    kind = dice.choice(["float", "float", "float", "matrix", "struct"])
    width = dice.randint(2 if kind == "matrix" else 1, 4)
    return Member(name, kind, width, dice.choice([0, 0, 2, 3]), row_major=kind == "matrix" and dice.chance(0.3))


def random_block(dice: Dice, name: str, place: str, storage: str = "uniform") -> Block:
    block = Block(name, place, dice.choice(["std140", "std430", "scalar"]), storage)
    members = [random_member(dice, f"m{index}") for index in range(dice.randint(2, 5))]
    members.insert(dice.randrange(len(members) + 1), Member("n", "int", 1))
    for member in [*members, Member("last", "float", 1)]:
        block.add(member, PUSH_CONSTANT_BYTES if place == "push_constant" else 1024)
    return block


def random_blocks(dice: Dice) -> list[Block]:
    first = Block("frame", "binding = 0", "std140")
    for member in (Member("tint", "float", 4), Member("mode", "int", 1), Member("gain", "float", 1)):
        first.add(member, 1024)
    others = [
        random_block(dice, "material", f"set = {dice.randint(0, 1)}, binding = 1"),
        random_block(dice, "push", "push_constant"),
    ]
    blocks = [first, *(dice.some(others, 0.7) or others)]
    if dice.chance(0.2):
        blocks.append(random_block(dice, "table", "binding = 2", "readonly buffer"))
    if dice.chance(0.3):
        blocks.append(random_block(dice, "alias", dice.choice([first, others[0]]).place))
    return blocks


class Uniforms:
    """What one shader reads of the blocks."""

    def __init__(self, shader: Shader, blocks: list[Block]) -> None:
        self.shader = shader
        self.dice = shader.dice
        self.blocks = blocks
        self.used: set[tuple[str, Member]] = set()

    def _pick(self, *kinds: str) -> tuple[str, Member] | None:
        members = [(block.name, member) for block in self.blocks for member in block.offsets if member.kind in kinds]
        if not members:
            return None
        block, member = self.dice.choice(members)
        self.used.add((block, member))
        if not member.length:
            return f"{block}.{member.name}", member
        index = self.integer() + f" % {member.length}" if self.dice.chance(0.15) else self.dice.randrange(member.length)
        return f"{block}.{member.name}[{index}]", member

    def integer(self) -> str:
        """From 0 to 3. The mask is needed since an alias may put a float's bits there."""
        picked = self._pick("int")
        assert picked
        return f"({picked[0]} & 3)"

    def value(self) -> Value:
        picked = self._pick("float", "matrix", "struct")
        assert picked
        text, member = picked
        width = member.width
        if member.kind == "matrix":
            text += f"[{self.dice.randrange(width)}]"
        elif member.kind == "struct":
            name, width = self.dice.choice([("color", 3), ("range", 1), ("cone", 2)])
            text += "." + name
        return Value(widen(text, width), BOUND)

    def transform(self, value: Value) -> Value:
        """Multiplies by a matrix, if there is one."""
        picked = self._pick("matrix")
        if not picked:
            return value
        text, member = picked
        product = " * ".join(self.dice.sample([text, value.first(member.width)], 2))
        return Value(widen(f"({product})", member.width), value.bound * BOUND * 2)

    def declare(self) -> None:
        for block in self.blocks:
            used = [member for member in block.offsets if (block.name, member) in self.used]
            if not used:
                continue
            extra_share = self.dice.choice([0, 0, 0.5, 1])
            members = [member for member in block.offsets if member in used or self.dice.chance(extra_share)]
            if any(member.kind == "struct" for member in members):
                self.shader.declare(STRUCT)
            self.shader.extensions.add("EXT_scalar_block_layout")
            lines = "".join(f"    {member.declaration(block.offsets[member])}\n" for member in members)
            # Glslang wants blocks of one name to agree between stages.
            head = f"layout({block.place}, {block.layout}) {block.storage} {block.name}_{self.shader.stage}"
            self.shader.declare(f"{head} {{\n{lines}}} {block.name};")
