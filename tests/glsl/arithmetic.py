"""Well-conditioned work on values: a change in the last bits of an operand hardly shows in the result."""

from shader import Shader, Value
from uniforms import BOUND, Uniforms


class Arithmetic:
    def __init__(self, shader: Shader, uniforms: Uniforms, indexes_descriptors: bool) -> None:
        self.shader = shader
        self.dice = shader.dice
        self.uniforms = uniforms
        self.indexes_descriptors = indexes_descriptors

    def constant(self) -> Value:
        numbers = self.dice.choices(["0.0", "1.0", "0.5", "-1.0", "2.0", "0.3", "-0.75"], k=self.dice.choice([1, 4]))
        return Value(f"vec4({', '.join(numbers)})", 2)

    def coefficient(self) -> Value:
        if self.dice.chance(0.05):
            self.shader.declare("layout(constant_id = 0) const float SCALE = 0.625;")
            return Value("vec4(SCALE)")
        return self.constant() if self.dice.chance(0.4) else self.uniforms.value()

    def uniform_expression(self) -> Value:
        value = self.uniforms.value()
        if self.dice.chance(0.4):
            return value
        return self.dice.choice([self.affine, self.affine, self.curve, self.branch])(value, self.coefficient())

    def index(self) -> str:
        """An int from 0 to 3."""
        return self.dice.choice(self.shader.indices) if self.dice.chance(0.5) else self.uniforms.integer()

    def condition(self) -> str:
        """One that is the same for the whole draw."""
        if self.dice.chance(0.3):
            return f"{self.uniforms.value()}.x > {self.dice.threshold()}"
        return f"{self.uniforms.integer()} {self.dice.choice(['!= 0', '== 1', '> 1'])}"

    def affine(self, a: Value, b: Value) -> Value:
        k = self.coefficient()
        form = self.dice.randrange(8)
        if form == 0:
            moved = self.uniforms.transform(a)
            return self.shader.tamed(f"{moved} + {b}", moved.bound + b.bound)
        text, bound = [
            (f"{a} * {k} + {b}", a.bound * k.bound + b.bound),
            (f"fma({a}, {k}, {b})", a.bound * k.bound + b.bound),
            (f"{b} - {a}", a.bound + b.bound),
            (f"-{a}.yzwx + {b}", a.bound + b.bound),
            (f"mix({a}, {b}, {k}.x)", (a.bound + b.bound) * (k.bound + 1)),
            (f"dot({a}, {k}) + {b}", 4 * a.bound * k.bound + b.bound),
            (f"({a} + {b}) / (abs({k}) + 0.5)", 2 * (a.bound + b.bound)),
        ][form - 1]
        return self.shader.tamed(text, bound)

    def curve(self, a: Value, b: Value) -> Value:
        return self.shader.tamed(
            *self.dice.choice(
                [
                    (f"{a} * {b}", a.bound * b.bound),
                    (f"sin({a}) + {b}", 1 + b.bound),
                    (f"max({a}, {b})", max(a.bound, b.bound)),
                    (f"clamp({a}, -0.5, 1.0) * {b}", b.bound),
                    (f"sqrt(abs({a}) + 1.0) - {b}", a.bound + 1 + b.bound),
                    (f"{a} / ({b} * {b} + 1.0)", a.bound),
                    (f"vec4(normalize(vec3({a}.xy, 1.0)), {b}.x)", max(1, b.bound)),
                    (f"step({self.dice.threshold()}, {a}) + {b}", 1 + b.bound),
                ]
            )
        )

    def splice(self, a: Value, b: Value) -> Value:
        text = self.dice.choice([f"vec4({a}.xy, {b}.zw)", f"vec4({b}.w, {a}.zyx)", f"vec4({a}.x, {b}.x, {a}.x, 1.0)"])
        return self.shader.local(text, max(a.bound, b.bound, 1))

    def branch(self, a: Value, b: Value) -> Value:
        result = self.shader.local(a.text)
        test = self.condition() if self.dice.chance(0.7) else f"{b}.y > {self.dice.threshold()}"
        with self.shader.block(f"if ({test})"):
            other = self.affine(a, b)
            self.shader.line(f"{result} = {other};")
        return Value(result.text, max(a.bound, other.bound))

    def switch(self, a: Value, b: Value) -> Value:
        result = self.shader.local(a.text)
        cases = f"case 0: {result} += {b}; case 1: {result} *= 0.5; break; case 2: {result} = {b};"
        self.shader.line(f"switch ({self.index()}) {{ {cases} }}")
        return Value(result.text, a.bound + b.bound)

    def loop(self, a: Value, b: Value) -> Value:
        result = self.shader.local(a.text)
        leave = f"if (k == {self.index()}) {self.dice.choice(['break', 'continue'])}; " if self.dice.chance(0.3) else ""
        count = self.dice.choice(["2", "3", self.uniforms.integer()])
        self.shader.line(f"for (int k = 0; k < {count}; k++) {{ {leave}{result} = {result}.yzwx * 0.5 + {b}; }}")
        return Value(result.text, a.bound + 2 * b.bound)

    def call(self, a: Value, b: Value) -> Value:
        if self.dice.chance(0.5):
            name = self.shader.function(
                "vec4", ["vec4 a", "vec4 b"], f"if ({self.condition()}) return a; return a - b;"
            )
            return self.shader.tamed(f"{name}({a}, {b})", a.bound + b.bound)
        result = self.shader.local(a.text)
        name = self.shader.function("void", ["inout vec4 a", "vec4 b"], "a.xz += b.yw; a.w = b.x;")
        self.shader.line(f"{name}({result}, {b});")
        return Value(result.text, a.bound + b.bound)

    def lookup(self, a: Value, b: Value) -> Value:
        name = self.shader.name("list")
        self.shader.line(f"vec4 {name}[4] = vec4[]({a}, {b}, {self.constant()}, {a}.wzyx);")
        return self.shader.local(f"{name}[{self.index()}]", max(a.bound, b.bound, 2))

    def texture(self, a: Value, b: Value) -> Value:
        if self.indexes_descriptors and self.dice.chance(0.5):
            self.shader.extensions.add("EXT_nonuniform_qualifier")
            self.shader.declare("layout(binding = 4) uniform sampler2D images[];")
            image = f"images[nonuniformEXT({self.index()})]"
        else:
            self.shader.declare("layout(binding = 3) uniform sampler2D image;")
            image = "image"
        at = f"{a}.xy * {1 / max(a.bound, 1):.3g}"
        has_derivatives = self.shader.stage == "frag" and image == "image"
        texel = f"texture({image}, {at})" if has_derivatives else f"textureLod({image}, {at}, 0.0)"
        return self.shader.local(f"{texel} * {b}", b.bound)

    def guarded_descriptor(self, a: Value, b: Value) -> Value:
        self.shader.declare("layout(binding = 5) uniform Tint { vec4 color; } tints[4];")
        result = self.shader.local("vec4(0.0)")
        element = self.dice.choice(["3", "1", self.uniforms.integer()])
        self.shader.line(f"if ({self.condition()}) {result} = {a} * tints[{element}].color + {b};")
        return self.shader.tamed(result.text, a.bound * BOUND + b.bound)

    def any(self, a: Value, b: Value) -> Value:
        """Call it only in uniform control flow, since it may take derivatives."""
        weights = {self.affine: 10, self.curve: 6, self.splice: 2, self.branch: 2, self.switch: 1, self.loop: 1}
        weights |= {self.call: 2, self.lookup: 1, self.texture: 1}
        if self.indexes_descriptors:
            weights[self.guarded_descriptor] = 5
        return self.dice.choices(list(weights), list(weights.values()))[0](a, b)

    def source(self) -> Value:
        return self.dice.choice(self.shader.sources)

    def varied(self) -> Value:
        """A value that mostly differs from vertex to vertex."""
        if self.dice.chance(0.3):
            return self.source()
        return self.any(self.source(), self.source() if self.dice.chance(0.5) else self.coefficient())
