//! Dense handles, side tables that they index, and pooled lists.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut, Range};

pub trait Handle: Copy {
    fn index(self) -> usize;
    fn from_index(index: usize) -> Self;
}

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident $prefix:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub u32);

        impl $name {
            pub const NONE: Self = Self(u32::MAX);

            #[inline]
            pub fn is_none(self) -> bool {
                self == Self::NONE
            }

            #[inline]
            pub fn is_some(self) -> bool {
                self != Self::NONE
            }

            #[inline]
            pub fn some(self) -> Option<Self> {
                self.is_some().then_some(self)
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::NONE
            }
        }

        impl $crate::Handle for $name {
            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }

            #[inline]
            fn from_index(index: usize) -> Self {
                Self(index as u32)
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                if self.is_none() { f.write_str("none") } else { write!(f, "{}{}", $prefix, self.0) }
            }
        }
    )*};
}
pub(crate) use handles;

handles! {
    /// An instruction and its result, a constant, a variable or a parameter.
    Value "v";
    Block "b";
    Func "f";
    /// A type. Scalars and vectors are encoded in the handle; the rest index [`Types`](crate::Types).
    Type "t";
}

/// An empty vector with room for some items, in the old one's memory if that is enough.
pub(crate) fn emptied<T>(mut old: Vec<T>, room: usize) -> Vec<T> {
    old.clear();
    if old.capacity() >= room { old } else { Vec::with_capacity(room) }
}

/// A value for each handle, with a default for those that were never set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table<K, V> {
    items: Vec<V>,
    default: V,
    key: PhantomData<K>,
}

impl<K, V: Default> Default for Table<K, V> {
    fn default() -> Self {
        Self { items: Vec::new(), default: V::default(), key: PhantomData }
    }
}

impl<K: Handle, V: Clone> Table<K, V> {
    /// A table with room for `len` handles. It grows when a later one is set.
    pub fn new(len: usize, default: V) -> Self {
        Self { items: vec![default.clone(); len], default, key: PhantomData }
    }

    pub(crate) fn emptied(self) -> Self {
        Self { items: emptied(self.items, 0), ..self }
    }

    /// Makes room for `len` handles at once, which is cheaper than growing step by step.
    pub fn reserve(&mut self, len: usize) {
        if len > self.items.len() {
            self.items.resize(len, self.default.clone());
        }
    }

    #[cold]
    fn grow(&mut self, index: usize) -> &mut V {
        assert!(index != u32::MAX as usize, "the absent handle has no entry");
        self.items.resize(index + index / 4 + 64, self.default.clone());
        &mut self.items[index]
    }
}

impl<K, V: Default> FromIterator<V> for Table<K, V> {
    fn from_iter<I: IntoIterator<Item = V>>(items: I) -> Self {
        Self { items: items.into_iter().collect(), ..Self::default() }
    }
}

impl<K: Handle, V> Index<K> for Table<K, V> {
    type Output = V;

    #[inline]
    fn index(&self, key: K) -> &V {
        self.items.get(key.index()).unwrap_or(&self.default)
    }
}

impl<K: Handle, V: Clone> IndexMut<K> for Table<K, V> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut V {
        let index = key.index();
        if index < self.items.len() { &mut self.items[index] } else { self.grow(index) }
    }
}

/// A run of items in one of a module's pools; `module[list]` is the slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct List<T> {
    start: u32,
    len: u32,
    item: PhantomData<T>,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<T> List<T> {
    pub const EMPTY: Self = Self::new(0, 0);

    #[inline]
    pub(crate) const fn new(start: usize, len: usize) -> Self {
        Self { start: start as u32, len: len as u32, item: PhantomData }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len as usize
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub(crate) fn range(&self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }

    /// A part of the list, which shares its storage.
    #[inline]
    pub fn slice(&self, range: Range<usize>) -> Self {
        debug_assert!(range.end <= self.len());
        Self::new(self.start as usize + range.start, range.len())
    }

    #[inline]
    pub(crate) fn to_bits(&self) -> u64 {
        u64::from(self.start) | u64::from(self.len) << 32
    }

    #[inline]
    pub(crate) fn from_bits(bits: u64) -> Self {
        Self::new(bits as u32 as usize, (bits >> 32) as usize)
    }
}

impl<T: Copy> List<T> {
    #[inline(always)]
    pub(crate) fn add(pool: &mut Vec<T>, items: &[T]) -> Self {
        let start = pool.len();
        Self::push(pool, items);
        Self::new(start, items.len())
    }

    /// Lists are short, and copying them here is cheaper than a call to `memcpy`.
    #[inline(always)]
    fn push(pool: &mut Vec<T>, items: &[T]) {
        match *items {
            [] => {}
            [a] => pool.push(a),
            [a, b] => {
                pool.push(a);
                pool.push(b);
            }
            [a, b, c] => {
                pool.push(a);
                pool.push(b);
                pool.push(c);
            }
            _ => pool.extend_from_slice(items),
        }
    }

    /// Appends in place if the list ends the pool, and otherwise moves it there first.
    pub(crate) fn extend(&mut self, pool: &mut Vec<T>, items: &[T]) {
        if self.range().end != pool.len() {
            let start = pool.len();
            pool.extend_from_within(self.range());
            self.start = start as u32;
        }
        Self::push(pool, items);
        self.len += items.len() as u32;
    }
}
