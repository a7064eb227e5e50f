//! Shares a frame's bytes among its lists when they do not all fit, by weighted fair queueing
//! (Demers, Keshav and Shenker, 1989).

/// The items of one list that wait to be sent.
pub(super) struct Queue<'a> {
    /// The bits of each item, in the order of sending.
    items: &'a mut dyn Iterator<Item = usize>,
    /// The bits of the next item, with the list's overhead if it is the first.
    next: Option<usize>,
    /// How much a bit counts against this list: twice the weight gets half the room.
    weight: usize,
    spent: usize,
    pub(super) taken: usize,
}

impl<'a> Queue<'a> {
    pub(super) fn new(
        weight: usize,
        overhead: usize,
        items: &'a mut dyn Iterator<Item = usize>,
    ) -> Self {
        Self { next: items.next().map(|bits| bits + overhead), items, weight, spent: 0, taken: 0 }
    }

    fn take(&mut self, room: &mut usize) {
        match self.next.take() {
            Some(bits) if bits <= *room => {
                *room -= bits;
                self.spent += bits * self.weight;
                self.taken += 1;
                self.next = self.items.next();
            }
            _ => {}
        }
    }
}

/// Gives the next item to the list that has had least, until none fits in `room` bits.
///
/// The lists take turns, by `turn`, to choose first, so each advances even if a frame holds one
/// item. Fails with the bits needed if some list's next item would not fit even alone.
pub(super) fn share(queues: &mut [Queue<'_>], mut room: usize, turn: usize) -> Result<(), usize> {
    let largest = queues.iter().filter_map(|queue| queue.next).max().unwrap_or(0);
    if largest > room {
        return Err(largest);
    }
    if let Some(first) = queues.get_mut(turn) {
        first.take(&mut room);
    }
    while let Some(queue) = queues.iter_mut().filter(|c| c.next.is_some()).min_by_key(|c| c.spent) {
        queue.take(&mut room);
    }
    Ok(())
}
