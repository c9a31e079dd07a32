//! A map that several threads fill.

use foldhash::HashMap;
use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

/// Computes each key's value once, without holding the lock meanwhile.
pub struct Cache<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Cache<K, V> {
    fn cells(&self) -> MutexGuard<'_, HashMap<K, Arc<OnceLock<V>>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `compute` must not ask for the same key again.
    pub fn get(&self, key: K, compute: impl FnOnce() -> V) -> V {
        let cell = self.cells().entry(key).or_default().clone();
        cell.get_or_init(compute).clone()
    }

    pub fn values(&self) -> Vec<V> {
        self.cells()
            .values()
            .filter_map(|cell| cell.get().cloned())
            .collect()
    }

    /// The value, if it has been computed.
    pub fn peek<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        self.cells().get(key)?.get().cloned()
    }
}
