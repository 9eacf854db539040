//! C structs to IR. This checks what the IR cannot even hold; the verifier checks the rest.

use super::bindings::*;
use super::claims::Claims;
use super::pointers::{array, check_bits, check_reserved, known, known_flags, string};
use super::qualifiers::{import_info, import_qualifiers};
use crate::error::{bail, Error, ErrorKind, Result};
use crate::ir::*;
use crate::limits;
use std::ffi::c_char;

/// A description whose arrays have been checked. Where a method is unsafe, each name that it reaches is null or ends
/// in a NUL.
struct Reader<'a> {
    desc: &'a slk_shader_desc,
    members: &'a [slk_member],
    /// The handle of each type read so far.
    types: Vec<TypeId>,
    member_claims: Claims,
    /// Names may share their bytes, so a small description could take a great deal of memory.
    name_bytes: usize,
    shader: Shader,
}

/// Reads and verifies a shader. Each pointer in `desc` and its items is null or readable.
///
/// The masks stay empty. No pass reads them, so export fills them in unless a pass has.
pub(super) unsafe fn import(desc: &slk_shader_desc) -> Result<Shader> {
    let stage = known(Stage::from_number, desc.stage, "stage")?;
    // SAFETY: passed on from the caller.
    let mut shader = unsafe { read(desc, stage) }.map_err(|error| error.within(format_args!("{stage} shader")))?;
    shader.verify()?;
    shader.is_imported = true;
    Ok(shader)
}

unsafe fn read(desc: &slk_shader_desc, stage: Stage) -> Result<Shader> {
    macro_rules! items {
        ($array:ident, $count:ident, $limit:expr) => {{
            limits::check(stringify!($count), desc.$count as usize, $limit)?;
            // SAFETY: passed on from the caller.
            unsafe { array(desc.$array, desc.$count as usize, stringify!($array)) }?
        }};
    }
    let types = items!(types, type_count, limits::TYPES);
    let members = items!(members, member_count, limits::TYPES);
    let variables = items!(variables, variable_count, limits::VARIABLES);
    let functions = items!(functions, function_count, limits::BLOCKS);
    let blocks = items!(blocks, block_count, limits::BLOCKS);
    let insts = items!(insts, inst_count, limits::INSTRUCTIONS);
    let args = items!(args, arg_count, limits::MODULE_BYTES / 4);
    let literals = items!(literals, literal_count, limits::MODULE_BYTES / 4);
    let ios = items!(ios, io_count, limits::INSTRUCTIONS);
    let registers = items!(registers, register_count, limits::VARIABLES);
    check_reserved(desc.reserved == 0)?;

    let mut shader = Shader::new(stage);
    shader.info = import_info(&desc.info).map_err(|error| error.within("info"))?;
    shader.entry = handle(desc.entry, desc.function_count, "entry")?;
    // Passes add a few of each.
    shader.reserve(insts.len() + insts.len() / 4 + 16, variables.len() + 4);
    shader.ios.reserve(2 * ios.len());
    let member_claims = Claims::on("members", desc.member_count);
    let mut reader =
        Reader { desc, members, types: Vec::with_capacity(types.len()), member_claims, name_bytes: 0, shader };
    // SAFETY: the caller vouches for the items' names.
    unsafe {
        each(types, "types", |ty| reader.add_type(ty))?;
        each(functions, "functions", |function| reader.add_function(function))?;
        each(blocks, "blocks", |block| reader.add_block(block))?;
        each(variables, "variables", |variable| reader.add_variable(variable))?;
        each(ios, "ios", |io| reader.add_io(io))?;
        each(registers, "registers", |register| reader.add_register(register))?;
    }
    reader.add_code(insts, args, literals)?;
    Ok(reader.shader)
}

/// Adds each item, saying which one is at fault.
#[inline(always)]
fn each<T>(items: &[T], array: &str, mut add: impl FnMut(&T) -> Result<()>) -> Result<()> {
    for (index, item) in items.iter().enumerate() {
        add(item).map_err(|error| in_item(error, format_args!("{array}[{index}]")))?;
    }
    Ok(())
}

/// A bad number inside an item is a fault of the shader, not of the call.
#[cold]
fn in_item(error: Error, item: impl std::fmt::Display) -> Error {
    let kind = if error.kind() == ErrorKind::InvalidArgument { ErrorKind::InvalidShader } else { error.kind() };
    Error::new(kind, format!("{item}: {error}"))
}

#[inline]
fn handle<H: Handle>(index: u32, count: u32, field: &str) -> Result<H> {
    if index >= count {
        bail!(InvalidShader, "{field} is {index}, out of range: there are {count}");
    }
    Ok(H::from_index(index as usize))
}

fn byte(number: u32, field: &str) -> Result<u8> {
    u8::try_from(number).or_else(|_| bail!(InvalidShader, "{field} is {number}, which is too large"))
}

impl Reader<'_> {
    unsafe fn name(&mut self, name: *const c_char) -> Result<String> {
        // SAFETY: passed on from the caller.
        let name = unsafe { string(name) };
        self.name_bytes += name.len();
        limits::check("the length of all names", self.name_bytes, limits::MODULE_BYTES)?;
        Ok(name.into_owned())
    }

    #[inline(always)]
    fn ty(&self, index: u32, field: &str) -> Result<TypeId> {
        match self.types.get(index as usize) {
            Some(&ty) => Ok(ty),
            None if index < self.desc.type_count => bail!(InvalidShader, "{field} is {index}, not an earlier type"),
            None => handle(index, self.desc.type_count, field),
        }
    }

    fn owner(&self, has: u32, function: u32) -> Result<Option<FunctionId>> {
        (has & SLK_HAS_FUNCTION != 0).then(|| handle(function, self.desc.function_count, "function")).transpose()
    }

    unsafe fn add_type(&mut self, ty: &slk_type) -> Result<()> {
        check_reserved(ty.reserved == 0 && ty.reserved_pointer.is_null())?;
        let origin = Origin(ty.tag);
        let ty = match ty.kind {
            SLK_TYPE_VOID => Type::Void,
            SLK_TYPE_SCALAR => {
                let kind = known(ScalarKind::from_number, ty.scalar, "scalar")?;
                Type::Scalar(Scalar { kind, bits: byte(ty.bits, "bits")? })
            }
            SLK_TYPE_VECTOR => {
                Type::Vector { element: self.ty(ty.element, "element")?, count: byte(ty.count, "count")? }
            }
            SLK_TYPE_MATRIX => {
                Type::Matrix { column: self.ty(ty.element, "element")?, count: byte(ty.count, "count")? }
            }
            SLK_TYPE_ARRAY => {
                let length = match ty.length {
                    SLK_LENGTH_FIXED => Length::Fixed(ty.count),
                    SLK_LENGTH_SPECIALIZED => Length::Specialized(ty.count),
                    SLK_LENGTH_RUNTIME => Length::Runtime,
                    length => bail!(InvalidShader, "length has the unknown value {length}"),
                };
                Type::Array { element: self.ty(ty.element, "element")?, length, stride: ty.stride, origin }
            }
            SLK_TYPE_STRUCT | SLK_TYPE_BLOCK => {
                let declared = &self.members[self.member_claims.claim(ty.first_member, ty.count)?.span.range()];
                let mut members = Vec::with_capacity(declared.len());
                for (member, index) in declared.iter().zip(ty.first_member..) {
                    // SAFETY: passed on from the caller.
                    let member = unsafe { self.member(member) };
                    members.push(member.map_err(|error| error.within(format_args!("members[{index}]")))?);
                }
                // SAFETY: passed on from the caller.
                let name = unsafe { self.name(ty.name) }?;
                Type::Struct(Box::new(Struct { name, members, is_block: ty.kind == SLK_TYPE_BLOCK, origin }))
            }
            SLK_TYPE_POINTER => Type::Pointer(self.ty(ty.element, "element")?),
            SLK_TYPE_RESOURCE => {
                Type::Resource { kind: known(ResourceKind::from_number, ty.resource, "resource")?, tag: ty.tag }
            }
            SLK_TYPE_FOREIGN => Type::Foreign { tag: ty.tag, bits: byte(ty.bits, "bits")? },
            kind => bail!(InvalidShader, "kind has the unknown value {kind}"),
        };
        self.types.push(self.shader.types.intern(ty));
        Ok(())
    }

    unsafe fn member(&mut self, member: &slk_member) -> Result<Member> {
        check_reserved(member.reserved == 0 && member.reserved_pointer.is_null())?;
        check_bits(member.has, SLK_HAS_OFFSET, "has")?;
        check_bits(member.row_major, 1, "row_major")?;
        Ok(Member {
            semantic: String::new(),
            // SAFETY: passed on from the caller.
            name: unsafe { self.name(member.name) }?,
            ty: self.ty(member.type_, "type")?,
            io: import_qualifiers(&member.io)?,
            offset: (member.has != 0).then_some(member.offset),
            matrix_stride: member.matrix_stride,
            row_major: member.row_major != 0,
        })
    }

    unsafe fn add_function(&mut self, function: &slk_function) -> Result<()> {
        check_reserved(function.reserved == 0 && function.reserved_pointer.is_null())?;
        // SAFETY: passed on from the caller.
        let (name, result) = (unsafe { self.name(function.name) }?, self.ty(function.result, "result")?);
        let id = self.shader.add_function(name, result);
        self.shader[id].origin = Origin(function.origin);
        Ok(())
    }

    fn add_block(&mut self, block: &slk_block) -> Result<()> {
        check_reserved(block.reserved == 0)?;
        let id = self.shader.add_block(handle(block.function, self.desc.function_count, "function")?);
        self.shader[id].origin = Origin(block.origin);
        Ok(())
    }

    unsafe fn add_variable(&mut self, variable: &slk_variable) -> Result<()> {
        // SAFETY: passed on from the caller.
        let (name, block_name) = unsafe { (self.name(variable.name)?, self.name(variable.block_name)?) };
        let blame = |error: Error| if name.is_empty() { error } else { error.within(format_args!("{name:?}")) };
        let unnamed = self.variable(variable).map_err(blame)?;
        self.shader.add_variable(Variable { name, block_name, ..unnamed });
        Ok(())
    }

    /// All of a variable but its names.
    fn variable(&self, variable: &slk_variable) -> Result<Variable> {
        let optional = SLK_HAS_FUNCTION | SLK_HAS_DRIVER_LOCATION | SLK_HAS_BINDING | SLK_HAS_INITIALIZER;
        check_bits(variable.has, optional, "has")?;
        let has = |field| variable.has & field != 0;
        let initializer = || handle(variable.initializer, self.desc.inst_count, "initializer");
        Ok(Variable {
            name: String::new(),
            ty: self.ty(variable.type_, "type")?,
            mode: known(Mode::from_number, variable.mode, "mode")?,
            function: self.owner(variable.has, variable.function)?,
            io: import_qualifiers(&variable.io)?,
            driver_location: has(SLK_HAS_DRIVER_LOCATION).then_some(variable.driver_location),
            set: variable.set,
            binding: has(SLK_HAS_BINDING).then_some(variable.binding),
            block_name: String::new(),
            semantic: String::new(),
            initializer: has(SLK_HAS_INITIALIZER).then(initializer).transpose()?,
            origin: Origin(variable.origin),
        })
    }

    fn add_io(&mut self, io: &slk_io) -> Result<()> {
        self.shader.ios.push(Io { base: io.base, slots: io.slots, qualifiers: import_qualifiers(&io.io)? });
        Ok(())
    }

    unsafe fn add_register(&mut self, register: &slk_register) -> Result<()> {
        check_reserved(register.reserved == 0 && register.reserved_pointer.is_null())?;
        check_bits(register.has, SLK_HAS_FUNCTION, "has")?;
        // SAFETY: passed on from the caller.
        let (name, ty) = (unsafe { self.name(register.name) }?, self.ty(register.type_, "type")?);
        let function = self.owner(register.has, register.function)?;
        self.shader.registers.push(Register { name, ty, function });
        Ok(())
    }

    #[inline(never)]
    fn add_code(&mut self, insts: &[slk_inst], args: &[u32], literals: &[u64]) -> Result<()> {
        let (arg_pool, literal_pool) = self.shader.pools_mut();
        arg_pool.extend(args.iter().map(|&arg| Value::from_index(arg as usize)));
        literal_pool.extend_from_slice(literals);
        let mut claims = [Claims::on("args", args.len() as u32), Claims::on("literals", literals.len() as u32)];
        each(insts, "insts", |inst| self.add_inst(inst, &mut claims))
    }

    #[inline(always)]
    fn add_inst(&mut self, inst: &slk_inst, [args, literals]: &mut [Claims; 2]) -> Result<()> {
        let op = known(|number| Op::from_number(number).filter(|&op| op != Op::Removed), inst.op, "op")?;
        let flags = known_flags(InstFlags::from_bits, inst.flags, "flags")?;
        let ty = self.ty(inst.type_, "type")?;
        let (arg_pool, literal_pool) = self.shader.pools_mut();
        let args = args.claim(inst.first_arg, inst.arg_count)?.own(arg_pool);
        let literals = literals.claim(inst.first_literal, inst.literal_count)?.own(literal_pool);
        let block = (inst.block != SLK_FLOATING).then(|| handle(inst.block, self.desc.block_count, "block"));
        let mut added = Inst::new(op, ty, args, literals);
        (added.flags, added.origin) = (flags, Origin(inst.origin));
        self.shader.append(added, block.transpose()?);
        Ok(())
    }
}
