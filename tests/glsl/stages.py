"""Writes the stages of a pipeline, from the first to the last."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace

from access import Fetch, read, store, write
from arithmetic import Arithmetic
from hazards import delicate_signal
from shader import Dice, Shader, Value
from signals import Signal, ordinary_signal, varied
from uniforms import BOUND, Block, Uniforms, random_blocks
from varyings import Boundary, Carrier

SHAPES = {
    "vert frag": 8,
    "vert geom frag": 3,
    "vert tesc tese frag": 4,
    "vert tesc tese geom frag": 1,
    "mesh frag": 2,
    "task mesh frag": 2,
}
# More than lavapipe runs in step, so that a missing barrier can show.
MESH_VERTICES = 18


@dataclass(frozen=True)
class Plan:
    """What the stages must agree on."""

    stages: list[str]
    blocks: list[Block]
    indexes_descriptors: bool
    minds_samples: bool
    patch_vertices: int


def at(vertex: str) -> Fetch:
    return lambda place: place(vertex)


class Stage:
    """The parts that all stages share. Each has a vec4 `seed` that differs at every vertex, for delicate signals."""

    def __init__(self, name: str, plan: Plan, dice: Dice, inputs: list[Carrier]) -> None:
        self.plan, self.dice, self.inputs = plan, dice, inputs
        self.shader = Shader(name, dice)
        self.work = Arithmetic(self.shader, Uniforms(self.shader, plan.blocks), plan.indexes_descriptors)
        self.received: list[tuple[Signal, list[Value]]] = []
        is_last = name == plan.stages[-2]
        interpolations = ["", "", "", "", "flat", "noperspective"] if is_last else []
        if is_last and plan.minds_samples:
            interpolations += ["centroid", "sample", "noperspective centroid"]
        self.outputs = Boundary(dice, name, interpolations, captures=is_last and name != "mesh" and dice.chance(0.1))

    def receive(self, fetch_for: Callable[[Carrier], Fetch]) -> None:
        for carrier in self.inputs:
            is_read = carrier.signal.finish or self.dice.chance(0.85)
            if is_read or self.dice.chance(0.5):
                carrier.declare(self.shader, "in", per_vertex=self.shader.stage != "frag")
            if is_read:
                values = read(self.work, carrier, fetch_for(carrier))
                self.received.append((carrier.signal, values))
                if not carrier.signal.finish:
                    self.shader.sources += values

    def digest(self, values: list[Value]) -> list[Value]:
        """Uses each value once, mostly with its neighbour."""
        results = []
        while values:
            count = self.dice.choice([1, 2, 2])
            a, b = (values[:count] + [self.work.coefficient()])[:2]
            results.append(self.work.any(a, b) if self.dice.chance(0.85) else self.work.curve(a, b))
            values = values[count:]
        return results

    def total(self, values: list[Value]) -> Value:
        weights = [self.dice.uniform(0.3, 1) for _ in values]
        text = " + ".join(f"{value} * {weight:.2f}" for value, weight in zip(values, weights))
        return self.shader.tamed(text, sum(value.bound * weight for value, weight in zip(values, weights)))

    def add_output(self, signal: Signal, rate: str = "") -> Carrier:
        carrier = self.outputs.add(signal, rate)
        carrier.declare(self.shader, "out", per_vertex=self.shader.stage in ("tesc", "mesh"))
        return carrier

    def send(self, signal: Signal, vertex: str, rate: str = "") -> None:
        # Lavapipe garbles a mesh shader's arrays of doubles.
        if self.outputs.has_room(signal) and (self.shader.stage, signal.scalar) != ("mesh", "double"):
            write(self.work, self.add_output(signal, rate), vertex, lambda: signal.make(self.work, signal.count))

    def send_all(self, vertex: str) -> None:
        """Passes most inputs on, sums up the others, and adds new signals."""
        rest = []
        for signal, values in self.received:
            if self.outputs.has_room(signal) and (signal.finish or self.dice.chance(0.6)):
                store(self.work, self.add_output(replace(signal, count=len(values))), vertex, values)
            elif not signal.finish:
                rest += values
        if rest:
            total = self.total(self.digest(rest))
            self.send(Signal(1, lambda work, count: [total]), vertex)
        if not self.inputs:
            self.send(Signal(1, varied), vertex)
        if self.dice.chance(0.15 if self.inputs else 0.4):
            self.send(delicate_signal(self.dice), vertex)
        for _ in range(self.dice.randint(1, 2) if self.inputs else self.dice.randint(1, 5)):
            self.send(ordinary_signal(self.dice), vertex)

    def position(self, xy: str, w: str) -> str:
        """Takes xy from -1 to 1, and w from 0.8.

        Lavapipe's clipper can turn a noperspective value into NaN, so nothing reaches the edge. It also divides by
        the w of the pixel's centre wherever it interpolates, so perspective is left out where that would matter.
        """
        return f"vec4({xy} * 0.78, 0.5, {'1.0' if self.plan.minds_samples else w})"

    def set_seed(self, text: str) -> None:
        self.shader.line(f"vec4 seed = {text};")
        self.shader.sources.append(Value("seed", 2))

    def pass_position(self, position: str, target: str = "gl_Position") -> None:
        self.shader.line(f"{target} = {position};")
        self.set_seed(f"{position}.xyxy + {position}.yxyx * vec4(0.0, 0.0, 0.5, -0.3)")


def vertex(stage: Stage) -> None:
    shader = stage.shader
    shader.declare("layout(location = 0) in vec4 P; layout(location = 1) in vec4 A; layout(location = 2) in vec4 B;")
    shader.declare("layout(location = 3) in ivec4 N;")
    if stage.dice.chance(0.1):
        shader.declare("invariant gl_Position;")
    shader.sources += [Value("P"), Value("A"), Value("B")]
    shader.indices += ["N.x", "N.y", "(gl_VertexIndex & 3)"]
    stage.set_seed("A")
    xy = f"(P.xy * 0.9 + sin({stage.work.uniform_expression()}.xy) * 0.1)" if stage.dice.chance(0.3) else "P.xy"
    shader.line(f"gl_Position = {stage.position(xy, 'P.w')};")
    stage.send_all("")


def control(stage: Stage) -> None:
    shader, dice, corners, own = stage.shader, stage.dice, stage.plan.patch_vertices, "gl_InvocationID"
    neighbour = f"({own} + 1) % {corners}"
    shader.declare(f"layout(vertices = {corners}) out;")
    shader.indices += [own, "(gl_PrimitiveID & 3)"]
    stage.pass_position(f"gl_in[{own}].gl_Position", f"gl_out[{own}].gl_Position")
    level = dice.choice(["1.0", "2.0", f"float({stage.work.uniforms.integer()} / 2 + 1)"])
    shader.line(f"gl_TessLevelOuter = float[]({', '.join([level] * 4)}); gl_TessLevelInner = float[](2.0, 1.0);")
    stage.receive(lambda carrier: at(own if carrier.signal.finish else dice.choice([own, own, own, neighbour, "0"])))
    stage.send_all(own)

    ordinary = [carrier for carrier in stage.outputs.carriers if not carrier.signal.finish]
    if ordinary and dice.chance(0.5):
        shader.line("barrier();")
        shader.sources = read(stage.work, dice.choice(ordinary), at(neighbour))
        stage.send(ordinary_signal(dice), own)
    for _ in range(dice.randint(0, 2)):
        with shader.block(f"if ({own} == {dice.randrange(corners)})"):
            stage.send(ordinary_signal(dice), own, "patch")


def evaluation(stage: Stage) -> None:
    shader, dice, is_quad = stage.shader, stage.dice, stage.plan.patch_vertices == 4

    def blend(place: Callable[[str], str]) -> str:
        if not is_quad:
            return "(" + " + ".join(f"gl_TessCoord[{corner}] * {place(corner)}" for corner in "012") + ")"
        edges = [f"mix({place(start)}, {place(end)}, gl_TessCoord.x)" for start, end in ("01", "32")]
        return f"mix({edges[0]}, {edges[1]}, gl_TessCoord.y)"

    def fetch_for(carrier: Carrier) -> Fetch:
        blends = carrier.signal.scalar == "float" and not carrier.rate and (carrier.signal.finish or dice.chance(0.85))
        return blend if blends else at(dice.choice("012"))

    shader.declare(f"layout({'quads' if is_quad else 'triangles'}) in;")
    shader.indices.append("(gl_PrimitiveID & 3)")
    stage.pass_position(shader.local(blend(lambda corner: f"gl_in[{corner}].gl_Position")).text)
    stage.receive(fetch_for)
    stage.send_all("")


def geometry(stage: Stage) -> None:
    shader, dice = stage.shader, stage.dice
    shader.declare("layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;")
    shader.indices += ["i", "(gl_PrimitiveIDIn & 3)"]
    with shader.block("for (int i = 0; i < 3; i++)"):
        stage.pass_position("gl_in[i].gl_Position")
        stage.receive(lambda carrier: at("i" if carrier.signal.finish else dice.choice(["i", "i", "i", "2 - i", "1"])))
        stage.send_all("")
        shader.line(f"{shader.function('void', [], 'EmitVertex();') if dice.chance(0.3) else 'EmitVertex'}();")


PAYLOAD = "struct Payload { vec4 values[2]; int group; }; taskPayloadSharedEXT Payload payload;"


def task(stage: Stage) -> None:
    shader = stage.shader
    shader.extensions.add("EXT_mesh_shader")
    shader.declare(f"layout(local_size_x = 1) in; {PAYLOAD}")
    shader.indices.append("int(gl_WorkGroupID.x)")
    stage.set_seed("cos(vec4(1, 2, 3, 4) * float(gl_WorkGroupID.x + 1u))")
    shader.line(f"payload.values = vec4[](sin({stage.work.varied()}), {stage.work.coefficient()});")
    shader.line("payload.group = int(gl_WorkGroupID.x);")
    shader.line("EmitMeshTasksEXT(1, 1, 1);")


def mesh(stage: Stage) -> None:
    shader, dice, has_task = stage.shader, stage.dice, "task" in stage.plan.stages
    loops, triangles = dice.chance(0.3), MESH_VERTICES // 3
    shader.extensions.add("EXT_mesh_shader")
    shader.declare(f"layout(local_size_x = {1 if loops else MESH_VERTICES}) in;")
    shader.declare(f"layout(triangles, max_vertices = {MESH_VERTICES}, max_primitives = {triangles}) out;")
    shader.declare("layout(binding = 6) readonly buffer Vertices { vec4 vertices[]; };")
    shader.sources.append(Value("vertices[i]", BOUND))
    shader.indices.append("(i & 3)")
    if has_task:
        shader.declare(PAYLOAD)
        shader.sources += [Value("payload.values[0]"), Value("payload.values[1]", BOUND)]
    shader.line(f"SetMeshOutputsEXT({MESH_VERTICES}, {triangles});")
    if not loops:
        shader.line("int i = int(gl_LocalInvocationIndex);")
    with shader.block(f"for (int i = 0; i < {MESH_VERTICES}; i++)") if loops else nullcontext():
        group = "payload.group" if has_task else "int(gl_WorkGroupID.x)"
        stage.set_seed(f"sin(vec4(1.7, 2.9, 4.3, 5.1) * float(i + 1 + {MESH_VERTICES} * {group}))")
        shader.line(f"gl_MeshVerticesEXT[i].gl_Position = {stage.position('seed.xy', '1.0 + 0.2 * seed.w')};")
        stage.send_all("i")
        per_vertex = list(stage.outputs.carriers)
        with shader.block(f"if (i < {triangles})"):
            shader.line("gl_PrimitiveTriangleIndicesEXT[i] = uvec3(0, 1, 2) + 3 * i;")
            for _ in range(dice.randint(0, 2)):
                stage.send(ordinary_signal(dice), "i", "perprimitiveEXT")
    if not loops and dice.chance(0.4):
        shader.line("barrier();")
        carrier = dice.choice(per_vertex)
        values = carrier.signal.make(stage.work, carrier.signal.count)
        store(stage.work, carrier, f"(i + 7) % {MESH_VERTICES}", values)


def fragment(stage: Stage) -> None:
    shader, dice, work = stage.shader, stage.dice, stage.work

    def fetch_for(carrier: Carrier) -> Fetch:
        if not (
            stage.plan.minds_samples and carrier.signal.scalar == "float" and not carrier.rate and dice.chance(0.3)
        ):
            return at("")
        call = dice.choice(["Centroid({})", "Offset({}, vec2(0.25, -0.125))", "Sample({}, 2)"])
        return lambda place: "interpolateAt" + call.format(place(""))

    shader.indices.append("(int(gl_FragCoord.x) >> 3 & 3)")
    stage.receive(fetch_for)
    terms = stage.digest(shader.sources)
    terms += [signal.finish(work, values) for signal, values in stage.received if signal.finish]
    if not terms:
        terms.append(work.uniform_expression())
    if dice.chance(0.2):
        value = dice.choice(terms)
        terms.append(shader.local(f"clamp(dFdy({value}), -1.0, 1.0)"))
    if dice.chance(0.2):
        shader.line(f"if (sin({dice.choice(terms)}.x * 0.5) > {dice.threshold()}) discard;")
    targets = min(len(terms), 3)
    for target in range(targets):
        shader.declare(f"layout(location = {target}) out vec4 color{target};")
        shader.line(f"color{target} = {' + '.join(term.text for term in terms[target::targets])};")


WRITERS = {
    "vert": vertex,
    "tesc": control,
    "tese": evaluation,
    "geom": geometry,
    "task": task,
    "mesh": mesh,
    "frag": fragment,
}


def generate(dice: Dice) -> dict[str, str]:
    """The GLSL of each stage."""
    stages = dice.choices(list(SHAPES), list(SHAPES.values()))[0].split()
    plan = Plan(stages, random_blocks(dice), dice.chance(0.15), dice.chance(0.3), dice.choice([3, 3, 4]))
    sources: dict[str, str] = {}
    carriers: list[Carrier] = []
    for name in stages:
        stage = Stage(name, plan, dice, carriers)
        WRITERS[name](stage)
        stage.work.uniforms.declare()
        sources[name] = stage.shader.text()
        carriers = stage.outputs.carriers
    return sources
