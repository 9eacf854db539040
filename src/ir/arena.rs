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
    pub fn handles(&self) -> impl DoubleEndedIterator<Item = H> + use<H, T> {
        // Counting in 32 bits spares each handle its range check.
        (0..self.items.len() as u32).map(|index| H::from_index(index as usize))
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
