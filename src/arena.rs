//! Dense storage behind typed handles.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// A typed index.
pub trait Handle: Copy {
    /// The handle of the item at `index`.
    fn from_index(index: usize) -> Self;
    /// The item's position.
    fn index(self) -> usize;
}

/// Consecutive handles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Run<H> {
    pub(crate) first: H,
    pub(crate) count: u32,
}

impl<H: Handle> Run<H> {
    pub(crate) fn new(first: H, count: u32) -> Self {
        Self { first, count }
    }

    /// From `first` up to `end`, which is not one of them.
    pub(crate) fn between(first: H, end: H) -> Self {
        Self { first, count: (end.index() - first.index()) as u32 }
    }

    pub(crate) fn is_empty(self) -> bool {
        self.count == 0
    }

    pub(crate) fn contains(self, handle: H) -> bool {
        handle.index().wrapping_sub(self.first.index()) < self.count as usize
    }

    pub(crate) fn iter(self) -> impl DoubleEndedIterator<Item = H> + ExactSizeIterator + Clone {
        // Counting in 32 bits spares each handle its range check.
        let first = self.first.index() as u32;
        (first..first + self.count).map(|index| H::from_index(index as usize))
    }
}

impl<H: Handle> Default for Run<H> {
    fn default() -> Self {
        Self::new(H::from_index(0), 0)
    }
}

/// Items in the order they were added, each reached by its handle.
#[derive(Clone, Debug, PartialEq)]
pub struct Arena<H, T> {
    items: Vec<T>,
    handle: PhantomData<H>,
}

/// One fact for each item of an arena.
pub(crate) type Table<H, T> = Arena<H, T>;

impl<H, T> Default for Arena<H, T> {
    fn default() -> Self {
        Self { items: Vec::new(), handle: PhantomData }
    }
}

impl<H: Handle, T> Arena<H, T> {
    pub(crate) fn filled(len: usize, value: T) -> Self
    where
        T: Clone,
    {
        Self { items: vec![value; len], handle: PhantomData }
    }

    /// Adds copies of `value` until there are `len` items.
    pub(crate) fn grow(&mut self, len: usize, value: T)
    where
        T: Clone,
    {
        self.items.resize(len, value);
    }

    pub(crate) fn with_capacity(capacity: usize) -> Self {
        Self { items: Vec::with_capacity(capacity), handle: PhantomData }
    }

    /// The handle that the next item will get.
    pub(crate) fn next_handle(&self) -> H {
        H::from_index(self.items.len())
    }

    /// The handles of the items from `first` on.
    pub(crate) fn since(&self, first: H) -> Run<H> {
        Run::between(first, self.next_handle())
    }

    pub(crate) fn items_mut(&mut self) -> &mut [T] {
        &mut self.items
    }

    pub(crate) fn of(items: impl Iterator<Item = T>) -> Self {
        Self { items: items.collect(), handle: PhantomData }
    }

    pub(crate) fn reserve(&mut self, more: usize) {
        self.items.reserve(more);
    }

    pub(crate) fn items(&self) -> &[T] {
        &self.items
    }

    /// Adds an item.
    #[inline]
    pub fn push(&mut self, item: T) -> H {
        self.items.push(item);
        H::from_index(self.items.len() - 1)
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// The item, if the handle is in range.
    #[inline]
    pub fn get(&self, handle: H) -> Option<&T> {
        self.items.get(handle.index())
    }

    /// Every handle. The arena stays free to be changed.
    pub fn handles(&self) -> impl DoubleEndedIterator<Item = H> + ExactSizeIterator + Clone + use<H, T> {
        Run::<H>::new(H::from_index(0), self.items.len() as u32).iter()
    }

    /// Every item with its handle.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (H, &T)> + Clone {
        (0..self.items.len() as u32).zip(&self.items).map(|(index, item)| (H::from_index(index as usize), item))
    }
}

impl<H: Handle, T> Index<H> for Arena<H, T> {
    type Output = T;
    #[inline]
    fn index(&self, handle: H) -> &T {
        &self.items[handle.index()]
    }
}

impl<H: Handle, T> IndexMut<H> for Arena<H, T> {
    #[inline]
    fn index_mut(&mut self, handle: H) -> &mut T {
        &mut self.items[handle.index()]
    }
}
