//! The runs that a description's items take from its pools.

use crate::error::{bail, Result};
use crate::ir::Span;

/// What has been taken from one pool.
pub(super) struct Claims {
    name: &'static str,
    len: u32,
    /// Items that shared entries could make a small description take a great deal of memory.
    left: u32,
    /// No run so far reaches past this.
    end: u32,
}

/// A run that is within its pool.
pub(super) struct Claim {
    pub(super) span: Span,
    may_be_shared: bool,
}

impl Claims {
    pub(super) fn on(name: &'static str, len: u32) -> Self {
        Self { name, len, left: len, end: 0 }
    }

    #[inline(always)]
    pub(super) fn claim(&mut self, first: u32, count: u32) -> Result<Claim> {
        let Self { name, len, left, end } = *self;
        if count == 0 {
            return Ok(Claim { span: Span::default(), may_be_shared: false });
        }
        if u64::from(first) + u64::from(count) > len.into() {
            bail!(InvalidShader, "{count} {name} from index {first} are out of range: there are {len}");
        }
        if count > left {
            bail!(InvalidShader, "some {name} belong to more than one item");
        }
        (self.left, self.end) = (left - count, end.max(first + count));
        Ok(Claim { span: Span { start: first, len: count }, may_be_shared: first < end })
    }
}

impl Claim {
    /// A span of `pool` that has the run's entries and that no other item has.
    #[inline(always)]
    pub(super) fn own<T: Copy>(self, pool: &mut Vec<T>) -> Span {
        if !self.may_be_shared {
            return self.span;
        }
        let start = pool.len() as u32;
        pool.extend_from_within(self.span.range());
        Span { start, ..self.span }
    }
}

#[cfg(test)]
mod tests {
    use super::Claims;

    #[test]
    fn runs_in_any_order_keep_their_entries_and_share_none() {
        let (mut pool, mut claims) = (vec![10, 11, 12, 13, 14, 15], Claims::on("args", 6));
        let spans =
            [(3, 2), (0, 2), (4, 1), (5, 1)].map(|(first, count)| claims.claim(first, count).unwrap().own(&mut pool));
        assert_eq!(spans.map(|span| pool[span.range()].to_vec()), [vec![13, 14], vec![10, 11], vec![14], vec![15]]);
        let mut places: Vec<_> = spans.iter().flat_map(|span| span.range()).collect();
        places.sort_unstable();
        assert!(places.windows(2).all(|two| two[0] != two[1]), "{places:?}");
        assert!(claims.claim(0, 1).is_err_and(|error| error.to_string().contains("more than one item")));
    }
}
