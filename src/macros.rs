//! Declarations whose numbers cross the C ABI and whose names appear in the text form.

/// An enum with a fixed number and a text name for each variant.
macro_rules! named_enum {
    ($(#[$meta:meta])* $vis:vis enum $name:ident {
        $($(#[$variant_meta:meta])* $variant:ident = $number:literal, $text:literal;)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(u8)]
        #[non_exhaustive]
        $vis enum $name {
            $($(#[$variant_meta])* #[doc = concat!("\n\n`", $text, "` as text.")] $variant = $number,)*
        }

        impl $name {
            /// Every variant.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// The name in text.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }

            /// The variant with this name.
            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|variant| variant.name() == name)
            }

            /// The variant with this number.
            pub const fn from_number(number: u64) -> Option<Self> {
                // A table, since a `match` becomes a jump that is hard to predict.
                const TABLE: &[Option<$name>; 256] = &{
                    let mut table = [None; 256];
                    $(table[$number] = Some($name::$variant);)*
                    table
                };
                if number < TABLE.len() as u64 { TABLE[number as usize] } else { None }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

/// A set of flags with a fixed bit and a text name for each.
macro_rules! named_flags {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[$flag_meta:meta])* $flag:ident = $bit:literal, $text:literal;)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        $vis struct $name(u32);

        #[allow(dead_code, reason = "a private set of flags needs only some of these")]
        impl $name {
            $($(#[$flag_meta])* #[doc = concat!("\n\n`", $text, "` as text.")]
            pub const $flag: Self = Self(1 << $bit);)*

            /// No flag.
            pub const EMPTY: Self = Self(0);

            /// Every flag with its name in text.
            pub const NAMED: &'static [(Self, &'static str)] = &[$((Self::$flag, $text)),*];

            /// The flags as a number.
            pub const fn bits(self) -> u32 {
                self.0
            }

            /// The flags in `bits`, unless it holds an unknown one.
            pub const fn from_bits(bits: u32) -> Option<Self> {
                if bits & !(0 $(| 1 << $bit)*) == 0 { Some(Self(bits)) } else { None }
            }

            /// The flag with this name.
            pub(crate) fn from_name(name: &str) -> Option<Self> {
                Self::NAMED.iter().find(|(_, text)| *text == name).map(|&(flag, _)| flag)
            }

            /// The names of the flags that are set.
            pub(crate) fn names(self) -> Vec<&'static str> {
                Self::NAMED.iter().filter(|(flag, _)| self.contains(*flag)).map(|&(_, name)| name).collect()
            }

            /// The flags of both sets.
            pub const fn union(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }

            /// Whether all of `other` are set.
            pub const fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }

            /// Whether any of `other` is set.
            pub const fn intersects(self, other: Self) -> bool {
                self.0 & other.0 != 0
            }

            /// Sets or clears `flags`.
            pub fn set(&mut self, flags: Self, on: bool) {
                self.0 = if on { self.0 | flags.0 } else { self.0 & !flags.0 };
            }
        }

        impl std::ops::BitOr for $name {
            type Output = Self;
            fn bitor(self, other: Self) -> Self {
                self.union(other)
            }
        }

        impl std::ops::BitOrAssign for $name {
            fn bitor_assign(&mut self, other: Self) {
                self.0 |= other.0;
            }
        }

        impl std::ops::BitAnd for $name {
            type Output = Self;
            fn bitand(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }
        }
    };
}

/// A typed 32-bit index into an [`Arena`](crate::ir::Arena).
macro_rules! handle {
    ($(#[$meta:meta])* $vis:vis struct $name:ident) => {
        $(#[$meta])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        $vis struct $name(std::num::NonZeroU32);

        impl $crate::arena::Handle for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                Self(std::num::NonZeroU32::MIN.saturating_add(u32::try_from(index).unwrap_or(u32::MAX)))
            }

            #[inline]
            fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}({})", stringify!($name), self.0.get() - 1)
            }
        }
    };
}

/// A private [`handle`] whose items come in runs, so that one can be counted from another.
macro_rules! counted_handle {
    ($(#[$meta:meta])* $vis:vis struct $name:ident) => {
        handle! { $(#[$meta])* $vis struct $name }

        #[allow(dead_code, reason = "each handle needs only some of these")]
        impl $name {
            pub(crate) const FIRST: Self = Self(std::num::NonZeroU32::MIN);

            /// The one `count` earlier.
            pub(crate) fn back(self, count: u32) -> Self {
                Self::FIRST + (self.0.get() - 1 - count)
            }
        }

        impl std::ops::Add<u32> for $name {
            type Output = Self;

            fn add(self, count: u32) -> Self {
                Self(self.0.saturating_add(count))
            }
        }

        impl std::ops::Sub for $name {
            type Output = u32;

            fn sub(self, earlier: Self) -> u32 {
                self.0.get() - earlier.0.get()
            }
        }
    };
}
