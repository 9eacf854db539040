//! Which varyings both sides of an interface can hold in 16 bits.

use super::step::check_pair;
use crate::ir::{Shader, SlotMask};
use crate::lower::{agreed_varyings, MediumpFlags};
use crate::Result;

/// The slots that [`lower_mediump_io`](crate::lower::lower_mediump_io) with `flags` would narrow
/// alike and in full on both sides of an interface whose I/O is lowered.
pub fn mediump_varyings(producer: &Shader, consumer: &Shader, flags: MediumpFlags) -> Result<SlotMask> {
    check_pair(producer, consumer).map(|()| agreed_varyings(producer, consumer, flags))
}
