//! Keeps names that come from a shader from acting on the terminal that shows them.

use std::fmt::{self, Write};

/// Whether showing the character could move the cursor, break the line or reorder its neighbours.
pub(crate) fn is_active(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Displays text with its control and bidirectional characters escaped.
pub(crate) struct Plain<'a>(pub &'a str);

impl fmt::Display for Plain<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| if is_active(c) { c.escape_default().fmt(f) } else { f.write_char(c) })
    }
}
