//! The types of values and variables.

use super::{Origin, Qualifiers};

handle! {
    /// A type in a shader's [`Types`](super::Types).
    pub struct TypeId
}

named_enum! {
    /// How a scalar's bits are read.
    pub enum ScalarKind {
        Bool = 0, "bool";
        Int = 1, "i";
        Uint = 2, "u";
        Float = 3, "f";
    }
}

/// A boolean or a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Scalar {
    /// How the bits are read.
    pub kind: ScalarKind,
    /// 1 for a boolean, else 8, 16, 32 or 64.
    pub bits: u8,
}

impl Scalar {
    /// A boolean.
    pub const BOOL: Self = Self { kind: ScalarKind::Bool, bits: 1 };
    /// A signed 32-bit integer.
    pub const I32: Self = Self { kind: ScalarKind::Int, bits: 32 };
    /// An unsigned 32-bit integer.
    pub const U32: Self = Self { kind: ScalarKind::Uint, bits: 32 };
    /// A 32-bit float.
    pub const F32: Self = Self { kind: ScalarKind::Float, bits: 32 };
    pub(crate) const U64: Self = Self { kind: ScalarKind::Uint, bits: 64 };

    /// Whether this is a floating-point type.
    pub fn is_float(self) -> bool {
        self.kind == ScalarKind::Float
    }

    /// The components of a slot that one such value takes.
    pub fn components(self) -> u32 {
        1 + u32::from(self.bits == 64)
    }

    /// The type in which registers and buffers hold it, since they have no one-bit booleans.
    pub(crate) fn in_memory(self) -> Self {
        match self {
            Self::BOOL => Self::U32,
            number => number,
        }
    }
}

impl std::fmt::Display for Scalar {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.kind {
            ScalarKind::Bool => f.write_str("bool"),
            kind => write!(f, "{kind}{}", self.bits),
        }
    }
}

/// The number of elements in an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    /// Known.
    Fixed(u32),
    /// Set by a specialization constant; this is the default.
    Specialized(u32),
    /// Known only at run time.
    Runtime,
}

impl Length {
    /// The length, or its default; 0 if it is known only at run time.
    pub fn count(self) -> u32 {
        match self {
            Self::Fixed(count) | Self::Specialized(count) => count,
            Self::Runtime => 0,
        }
    }
}

named_enum! {
    /// An opaque object that a shader names.
    pub enum ResourceKind {
        /// A sampler without a texture.
        Sampler = 0, "sampler";
        /// A texture without a sampler.
        Texture = 1, "texture";
        /// A texture with its sampler, as GLSL's `sampler2D`.
        SampledTexture = 2, "sampled_texture";
        Image = 3, "image";
        AtomicCounter = 4, "atomic_counter";
    }
}

/// A member of a [`Struct`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Member {
    /// May be empty.
    pub name: String,
    /// The member's type.
    pub ty: TypeId,
    /// In an interface block: what the member adds to its variable's qualifiers.
    pub io: Qualifiers,
    /// In a buffer: the offset in bytes.
    pub offset: Option<u32>,
    /// In a buffer: bytes between the columns of a matrix, or its rows if it is row-major; else 0.
    pub matrix_stride: u32,
    /// In a buffer: matrices are stored by rows.
    pub row_major: bool,
    /// In an input or output: its HLSL semantic, or empty.
    pub semantic: String,
}

impl Member {
    /// A member with no qualifiers and no layout.
    pub fn new(name: impl Into<String>, ty: TypeId) -> Self {
        let io = Qualifiers::default();
        Self { name: name.into(), ty, io, offset: None, matrix_stride: 0, row_major: false, semantic: String::new() }
    }
}

/// A struct or an interface block.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Struct {
    /// May be empty.
    pub name: String,
    /// In declaration order.
    pub members: Vec<Member>,
    /// This is an interface block.
    pub is_block: bool,
    /// Keeps apart types that the host tells apart.
    pub origin: Origin,
}

/// The type of a value or variable.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Type {
    /// No value.
    Void,
    /// One boolean or number.
    Scalar(Scalar),
    /// Two to sixteen scalars.
    Vector {
        /// A scalar type.
        element: TypeId,
        /// The number of scalars.
        count: u8,
    },
    /// Two to four column vectors.
    Matrix {
        /// A vector type.
        column: TypeId,
        /// The number of columns.
        count: u8,
    },
    /// Elements of one type.
    Array {
        /// The elements' type.
        element: TypeId,
        /// How many there are.
        length: Length,
        /// In a buffer: bytes between elements; else 0.
        stride: u32,
        /// Keeps apart types that the host tells apart.
        origin: Origin,
    },
    /// Named members.
    Struct(Box<Struct>),
    /// The address of a variable or of a part of one.
    Pointer(TypeId),
    /// A sampler, texture, image or atomic counter.
    Resource {
        /// Which of them.
        kind: ResourceKind,
        /// The host's tag for the exact type.
        tag: u64,
    },
    /// A type that only the host understands.
    Foreign {
        /// The host's tag.
        tag: u64,
        /// Its width as a varying: 32 or 64, or 0 if it cannot be one.
        bits: u8,
    },
}
