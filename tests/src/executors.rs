//! An executor that tries what threads may do, on one thread and with a seed.

use bitfall::executor::{Batch, EventQueue, Executor};
use bitfall::{CodePath, Event, Random};

/// Cuts each batch at random, and the parts again, and runs them all in reverse.
pub struct Reversed(pub Random);

impl Reversed {
    fn cut<'a>(&mut self, mut batch: Batch<'a>, depth: u32, parts: &mut Vec<Batch<'a>>) {
        if depth == 0 || self.0.below(8) == 0 {
            return parts.push(batch);
        }
        let (len, count) = (batch.len(), self.0.below(batch.len() as u32 + 2) as usize);
        let front = batch.take_front(count);
        assert_eq!((front.len(), batch.len()), (count.min(len), len.saturating_sub(count)));
        self.cut(front, depth - 1, parts);
        self.cut(batch, depth - 1, parts);
    }
}

impl Executor for Reversed {
    fn threads(&self) -> usize {
        3
    }

    fn execute(&mut self, batch: Batch<'_>, events: &mut EventQueue<'_>) {
        let mut parts = Vec::new();
        self.cut(batch, 3, &mut parts);
        parts.retain(|part| !part.is_empty());
        let mut rooms = vec![vec![Event::EMPTY; events.room()]; parts.len()];
        let mut queues: Vec<_> = rooms.iter_mut().map(|room| EventQueue::new(room)).collect();
        for (part, queue) in parts.into_iter().zip(&mut queues).rev() {
            part.run(CodePath::Vector, queue);
        }
        queues.iter().for_each(|queue| events.append(queue));
    }
}
