//! What may be removed, folded, or put in one slot.
