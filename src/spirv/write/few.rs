//! Short lists that need no allocation. Nearly every instruction has few operands.

const INLINE: usize = 8;

/// A list that moves to the heap only when it grows long.
pub(super) enum Few<T> {
    Empty,
    Inline([T; INLINE], usize),
    Many(Vec<T>),
}

impl<T: Copy> Few<T> {
    #[inline]
    pub(super) fn push(&mut self, item: T) {
        match self {
            Self::Empty => *self = Self::Inline([item; INLINE], 1),
            Self::Inline(items, length) if *length < INLINE => (items[*length], *length) = (item, *length + 1),
            Self::Inline(items, _) => *self = Self::Many([&items[..], &[item]].concat()),
            Self::Many(items) => items.push(item),
        }
    }
}

impl<T> std::ops::Deref for Few<T> {
    type Target = [T];
    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Self::Empty => &[],
            Self::Inline(items, length) => &items[..*length],
            Self::Many(items) => items,
        }
    }
}

impl<T: Copy> Extend<T> for Few<T> {
    #[inline]
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        items.into_iter().for_each(|item| self.push(item));
    }
}

impl<T: Copy> FromIterator<T> for Few<T> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut few = Self::Empty;
        few.extend(items);
        few
    }
}
