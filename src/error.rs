//! The one error type.

use crate::plain::Plain;
use std::fmt;

named_enum! {
    /// What sort of thing went wrong.
    pub enum ErrorKind {
        /// An argument or option makes no sense.
        InvalidArgument = 1, "invalid argument";
        /// A shader is malformed.
        InvalidShader = 2, "invalid shader";
        /// The stages are each valid but do not fit together.
        Mismatch = 3, "mismatch";
        /// The input is valid but cannot be handled safely.
        Unsupported = 4, "unsupported";
        /// The input is past one of the [`limits`](crate::limits) or one of the target's.
        Limit = 5, "limit";
        /// The shader is not in the state that the pass needs.
        Precondition = 6, "precondition";
    }
}

/// A failure, with a message that names the cause. The shaders involved are unchanged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

/// Boxed, so that a result that is not an error fits in registers.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
}

/// The result of anything that can fail.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: message.into() }))
    }

    /// Keeps the formatting out of the caller, whose values can then stay in registers.
    #[cold]
    #[inline(never)]
    pub(crate) fn described(kind: ErrorKind, message: impl FnOnce() -> String) -> Self {
        Self::new(kind, message())
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The same error, saying where it happened.
    #[cold]
    pub(crate) fn within(self, place: impl fmt::Display) -> Self {
        Self::new(self.0.kind, format!("{place}: {}", self.0.message))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Plain(&self.0.message).fmt(f)
    }
}

impl std::error::Error for Error {}

/// Returns an error of the given kind with a formatted message.
macro_rules! bail {
    ($kind:ident, $($message:tt)*) => {
        return Err($crate::Error::described($crate::ErrorKind::$kind, move || format!($($message)*)))
    };
}
pub(crate) use bail;

#[cfg(test)]
mod tests {
    use super::{Error, ErrorKind};

    #[test]
    fn an_error_shows_a_hostile_name_as_text() {
        let error = Error::new(ErrorKind::Mismatch, "input `é\x1b[2J\n\u{9b}\u{202e}\0`").within("a\rb");
        assert_eq!(error.to_string(), r"a\rb: input `é\u{1b}[2J\n\u{9b}\u{202e}\u{0}`");
    }
}
