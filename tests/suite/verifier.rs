//! The verifier refuses each kind of fault, and says which.

use stagelink::ir::{Builder, Handle, Mode, Op, Scalar, Shader, Stage, TypeId, Value, Variable};
use stagelink::{limits, Error, ErrorKind};

const GLOBALS: &str = "struct $S {;a: f32;b: i32x2;};private @s: $S;private @v: f32x4;private @list: [f32 4]";

/// Parses lines with `;` between them, so an array's own is left out.
fn parse(stage: &str, lines: &str) -> Result<Shader, Error> {
    format!("stagelink 1\nshader {stage}\n{}", lines.replace(';', "\n").replace("[f32 4]", "[f32; 4]")).parse()
}

fn in_main(code: &str) -> Result<Shader, Error> {
    parse("fragment", &format!("{GLOBALS};function @main {{;{code};}}"))
}

fn declaring(stage: &str, declarations: &str) -> Result<Shader, Error> {
    format!("stagelink 1\nshader {stage}\n{declarations}\nfunction @main {{\nreturn\n}}").parse()
}

#[track_caller]
fn assert_refused(result: Result<Shader, Error>, kind: ErrorKind, cause: &str) {
    let error = result.map(|shader| shader.to_string()).expect_err(cause);
    assert!(error.kind() == kind && error.to_string().contains(cause), "{error:?} does not say {cause:?}");
}

#[test]
fn faulty_instructions() {
    let cases = [
        ("%a: f32 = fadd 1.0", "cannot have 1 operands"),
        ("%a: f32 = fneg 1.0 [2]", "cannot have 1 literals"),
        ("fneg 1.0", "cannot be void"),
        ("%a: f32 = store @v, zero f32x4", "must be void"),
        ("%a: f32x2 = const [1.0]", "1 values for 2 components"),
        ("%a: f32 = fadd 1.0, f64(1.0)", "operand 1 has the wrong type"),
        ("%a: f32x3 = fadd zero f32x2, 1.0", "operand 0 has the wrong type"),
        ("%a: bool = fadd true, true", "made of numbers"),
        ("%a: f32 = fma 1.0, 1.0, 1.0 [1]", "cannot have 1 literals"),
        ("%a: f64 = extract zero f32x2 [0]", "result has the wrong type"),
        ("%a: f32 = load @v", "result has the wrong type"),
        ("store @v, 1.0", "operand 1 has the wrong type"),
        ("%a: bool = iadd true, true", "made of numbers"),
        ("%a: i32 = ieq 1, 1", "result has the wrong type"),
        ("%a: f32 = select 1, 1.0, 2.0", "condition"),
        ("%a: f64 = bitcast zero f32x2", "operand 0 has the wrong type"),
        ("%a: f32x2 = matmul zero f32x2x3, zero f32x2", "dimensions"),
        ("%a: f32x3 = construct 1.0, 1.0", "2 values for 3 components"),
        ("%a: $S = construct 1.0, 1.0", "operand 1 has the wrong type"),
        ("%a: f32 = extract zero f32x2 [2]", "index 2 is out of range"),
        ("%a: f32 = extract zero f32x2 [0x100000000]", "out of range"),
        ("%a = insert 1.0, zero [f32 4] [4]", "index 4 is out of range"),
        ("%a: f32x3 = shuffle zero f32x2 [0, 1]", "picks 2 of 3"),
        ("%i = iadd 0, 0;%a: *f32 = access @s, %i", "constant member index"),
        ("%a: *f32 = access @s, 2", "part that does not exist"),
        ("%a: *f32 = access @v, 0, 0", "part that does not exist"),
        ("%a: *f32x2 = access @v, 0", "result has the wrong type"),
        ("%a: f32 = load 1", "must point to a value"),
        ("%a: *f32 = var [@v]", "must point to the variable's type"),
        ("store @v, zero f32x4 [16]", "mask"),
        ("store @s, zero $S [x]", "scalar or vector"),
        ("copy_memory @v, @list", "operand 1 has the wrong type"),
        ("%a = interpolate_at_centroid @v", "must point to an input"),
        ("emit_vertex [4]", "stream 4"),
        ("%a: f32x2 = barycentric [smooth, at_sample]", "cannot have 0 operands"),
        ("%a: f64 = load_input 0 [location=0 component=1]", "cannot start at component 1"),
        ("%a: f32 = load_input 0 [location=0 slots=0]", "reaches no slot"),
        ("%a: f32 = load_scalars [shared, 0]", "inputs, outputs or uniforms"),
    ];
    for (code, cause) in cases {
        assert_refused(in_main(&format!("{code};return")), ErrorKind::InvalidShader, cause);
    }
}

#[test]
fn faulty_control_flow() {
    let cases = [
        ("%a = fneg 1.0", "lacks a terminator"),
        ("return;return", "follows its block's terminator"),
        ("return 1", "must return its function's type"),
        ("a:;jump [a]", "first block"),
        ("branch 1 [a, a];a:;return", "one boolean"),
        ("switch 1 [a, 1];a:;return", "a value and a block"),
        ("%p: f32 = param;return", "entry point cannot have parameters"),
        ("%a: f32 = fneg %b;%b = fneg 1.0;return", "not defined on every path"),
        ("branch true [a, b];a:;%x = fneg 1.0;jump [b];b:;%y = fneg %x;return", "not defined on every path"),
        ("%a: f32 = fneg %a;return", "not defined on every path"),
        ("%a: f32 = fneg %b;jump [c];c:;%b = fneg 1.0;return", "not defined on every path"),
        ("%a: f32 = foreign [1, known annotation];%b = fneg %a;return", "is debug information"),
        ("return;a:;%p: *f32 = copy %q;jump [b];b:;%q = copy %p;jump [a]", "not defined on every path"),
        ("s:;branch true [a, b];a:;jump [b];b:;%x = phi 1 [a];return", "2 predecessors"),
        ("s:;branch true [a, b];a:;jump [b];b:;%x = phi 1, 2 [a, a];return", "2 predecessors"),
        ("s:;branch true [a, b];a:;%x = ineg 1;jump [b];b:;%y = phi %x, %x [s, a];return", "operand 0 is not defined"),
        ("s:;jump [a];a:;%x = ineg 1;%y = phi 1 [s];return", "must open its block"),
        ("call [@main];return", "calls the entry point"),
        ("call [@f];return;};function @f {;%p: f32 = param;return", "too few arguments"),
        ("call [@f];return;};function @f {;call [@g];return;};function @g {;call [@f];return", "recursion"),
        ("local @t: f32;return;};function @f {;store @t, 1.0;return", "another function's local"),
        (
            "register @r: f32;return;};function @f {;%a: f32 = load_register [@r, 0];return",
            "another function's register",
        ),
        ("return;};function @f {", "has no blocks"),
    ];
    for (code, cause) in cases {
        assert_refused(in_main(code), ErrorKind::InvalidShader, cause);
    }
}

#[test]
fn faulty_declarations() {
    let cases = [
        ("private @a: f32x17", "2 to 16 components"),
        ("private @a: f32x4x5", "2 to 4 columns"),
        ("private @a: [void; 2]", "cannot be void"),
        ("private @a: f32 init=zero f32x2", "initializer has another type"),
        ("local @a: f32", "belongs to a function"),
        ("out @a: f32x3 location=0 component=2", "cannot start at component 2"),
        ("out @a: [f64; 2] location=0 component=1", "cannot start at component 1"),
        ("out @a: f32 location=0 patch", "not a patch location"),
        ("struct $S {\n a: f32\n}\nout @a: [$S; 2] location=0 patch", "not a patch location"),
        ("block $B {\n a: f32 per_view\n}\nout @a: $B location=0", "a member is per-view but has no array of views"),
        ("out @a: f32x4 location=0 per_view", "no array of views"),
        ("register @r: f32x2x2", "array of scalars"),
        ("private @a: f32\n%a = load @a", "must be in a block"),
        ("%a: f32 = foreign [1, unknown]", "must be in a block"),
        ("%a: f32 = fneg %a", "must float before it"),
    ];
    for (declarations, cause) in cases {
        assert_refused(declaring("vertex", declarations), ErrorKind::InvalidShader, cause);
    }
}

/// Structs named after `prefix`, each of which holds the one before it twice.
fn doubling(prefix: &str, innermost: &str, levels: usize) -> String {
    let level = |n: usize| format!("struct ${prefix}{} {{\na: ${prefix}{n}\nb: ${prefix}{n}\n}}\n", n + 1);
    format!("struct ${prefix}0 {{\n{innermost}\n}}\n{}", (0..levels).map(level).collect::<String>())
}

#[test]
fn sizes_past_the_limits() {
    let many: String = (0..40).map(|n| format!("out @{n}: [f32; 256]\n")).collect();
    let cases = [
        ("private @a: [f32; 300000000]".into(), "array length"),
        ("private @a: [[f32; 100000]; 100000]".into(), "number of scalars"),
        (format!("private @a: {}f32", "*".repeat(100_000)), "type nesting"),
        (doubling("s", "", 70), "type nesting"),
        (doubling("s", "", 50) + "out @a: $s50", "parts in the inputs and outputs"),
        (many, "parts in the inputs and outputs"),
        ("out @a: [f32; 1000000]".into(), "number of scalars"),
        ("out @a: [f32; 257]".into(), "number of slots"),
        ("out @a: f32x4x4 location=253".into(), "locations"),
        ("out @a: f32 location=4294967295".into(), "locations"),
        ("block $b {\na: f32 location=256\n}\nout @a: $b".into(), "locations"),
        ("in @a: [f32; 1025] location=0".into(), "vertices"),
    ];
    for (declarations, cause) in cases {
        assert_refused(declaring("geometry", &declarations), ErrorKind::Limit, cause);
    }
    let chain = |depth: usize| {
        let calls: String = (0..depth).map(|n| format!("call [@{n}];return;}};function @{n} {{;")).collect();
        in_main(&(calls + "return"))
    };
    chain(limits::CALL_DEPTH).unwrap();
    assert_refused(chain(limits::CALL_DEPTH + 1), ErrorKind::Limit, "call depth");
    let copies = |steps: usize| {
        let later: String = (1..steps).map(|n| format!("%p{n} = copy %p{};", n - 1)).collect();
        in_main(&format!("local @own: f32;%p0 = copy @own;{later}return"))
    };
    copies(limits::ADDRESS_STEPS).unwrap();
    assert_refused(copies(limits::ADDRESS_STEPS + 1), ErrorKind::Limit, "steps to an address");
}

#[test]
fn odd_but_valid_shaders() {
    let bodies = [
        "%a: u32x2 = fadd zero i32x2, 1.0;return",
        "%a: i64 = shl i64(1), 2u;return",
        "%a = fmul zero f32x2x3, 2.0;%b: f32x3 = matmul zero f32x2, %a;return",
        "%a = access @list, 9;%b = access @v, -1;%c = shuffle zero f32x2 [0, 0xffffffff];return",
        "s:;switch 1 [a, 2, a];a:;%x = phi 1 [s];return",
        "s:;jump [b];a:;%x: i32 = ineg %y;jump [b];b:;%y = phi 1, %x [s, a];return",
    ];
    for code in bodies {
        in_main(code).expect(code);
    }
    declaring("geometry", "in @a: [f32x4] location=0\nin @b: [f64x4; 0] location=254").unwrap();
    // Comparing these part by part would never end.
    let alike = doubling("s", "", 60) + &doubling("t", "", 60) + "private @a: $s60 init=zero $t60";
    declaring("vertex", &alike).unwrap();
}

/// What a builder or a host can get wrong, but text cannot say.
#[test]
fn faulty_handles() {
    let verdict = |build: fn(&mut Builder)| {
        let mut shader = Shader::new(Stage::Vertex);
        let main = shader.add_function("main", shader.types.void());
        let block = shader.add_block(main);
        let mut builder = Builder::at_end(&mut shader, block);
        build(&mut builder);
        builder.effect(Op::Return, &[], &[]);
        shader.verify().unwrap_err().to_string()
    };
    let message = verdict(|builder| _ = builder.effect(Op::Foreign, &[Value::from_index(9)], &[0, 0]));
    let place = "vertex shader: function \"main\": instruction 0 (foreign)";
    assert_eq!(message, format!("{place}: its operand, instruction 9, does not exist"));
    assert!(verdict(|builder| _ = builder.push(Op::Undef, TypeId::from_index(9), &[], &[])).contains("type 9"));
    assert!(verdict(|builder| _ = builder.effect(Op::Call, &[], &[1 << 40])).contains("does not exist"));
    assert!(verdict(|builder| _ = builder.effect(Op::Foreign, &[], &[0, 1 << 40])).contains("unknown flag"));
    assert!(verdict(|builder| _ = builder.constant(Scalar::I32, u64::MAX)).contains("wider than 32 bits"));
    let message = verdict(|builder| {
        let ty = builder.shader.types.scalar(Scalar::F32);
        let variable = builder.shader.add_variable(Variable::new("gone", ty, Mode::Private));
        let address = builder.address(variable);
        builder.load(address);
        builder.shader.remove_variable(variable);
    });
    assert!(message.contains("was removed"), "{message}");
    let message = verdict(|builder| {
        let value = builder.effect(Op::Foreign, &[], &[0, 0]);
        builder.effect(Op::Foreign, &[], &[0, 0]);
        builder.shader.place(value, builder.shader.entry_block(), None);
    });
    assert!(message.contains("missing from its block"), "{message}");
    let message = verdict(|builder| {
        let (void, float) = (builder.shader.types.void(), builder.shader.types.scalar(Scalar::F32));
        let value = builder.push(Op::Undef, float, &[], &[]);
        let other = builder.shader.add_function("other", void);
        let block = builder.shader.add_block(other);
        let mut builder = Builder::at_end(builder.shader, block);
        builder.push(Op::FNeg, float, &[value], &[]);
        builder.effect(Op::Return, &[], &[]);
    });
    assert!(message.contains("not defined on every path"), "{message}");
}
