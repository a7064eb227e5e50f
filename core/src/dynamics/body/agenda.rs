//! The body whose contact comes next.

/// A tournament tree. Node n is the least of nodes 2n and 2n + 1, and the leaves are the bodies.
pub(crate) struct Agenda<'a>(&'a mut [u64]);

/// The key of a body with nothing ahead of it.
const NEVER: u64 = u64::MAX;

impl<'a> Agenda<'a> {
    /// The scratch words that it needs for each body.
    pub(crate) const WORDS: usize = 2;

    /// It must be [cleared](Self::clear) before use.
    pub(crate) fn new(words: &'a mut [u64]) -> Self {
        Self(words)
    }

    /// If its words are `kept` from the last step, that has most likely left it clear.
    pub(crate) fn clear(&mut self, kept: bool) {
        if !kept || self.first().is_some() {
            self.0.fill(NEVER);
        }
    }

    pub(super) fn is_clear(&self) -> bool {
        self.0.iter().skip(1).all(|&key| key == NEVER)
    }

    /// A word for each body, for other work. After that it must be [rebuilt](Self::rebuild).
    pub(super) fn lend(&mut self) -> &mut [u64] {
        self.0.split_at_mut(self.0.len() / 2).0
    }

    pub(super) fn rebuild(&mut self) {
        for node in (1..self.0.len() / 2).rev() {
            let least =
                self.0.get(2 * node..2 * node + 2).and_then(|pair| pair.iter().min().copied());
            self.0.get_mut(node).into_iter().for_each(|own| *own = least.unwrap_or(NEVER));
        }
    }

    /// Enters body `index` at `rank`, which is below 2^47.
    #[inline]
    pub(super) fn enter(&mut self, index: usize, rank: u64) {
        self.set(index, rank << 16 | index as u64);
    }

    #[inline]
    pub(super) fn remove(&mut self, index: usize) {
        if self.holds(index) {
            self.set(index, NEVER);
        }
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    fn set(&mut self, index: usize, mut key: u64) {
        let mut node = self.0.len() / 2 + index;
        // Going all the way is quicker than a wrong guess at where it could stop.
        while node > 0
            && let Some(&rival) = self.0.get(node ^ 1)
            && let Some(own) = self.0.get_mut(node)
        {
            *own = key;
            (node, key) = (node / 2, key.min(rival));
        }
    }

    #[inline]
    pub(super) fn holds(&self, index: usize) -> bool {
        self.0.get(self.0.len() / 2 + index).is_some_and(|&key| key != NEVER)
    }

    /// The body of the lowest rank. Of equals, the one with the lowest index.
    #[inline]
    pub(super) fn first(&self) -> Option<usize> {
        self.0.get(1).filter(|&&key| key != NEVER).map(|&key| usize::from(key as u16))
    }
}
