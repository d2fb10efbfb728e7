//! What an approval holds for: a plan that is made again may go ahead only if it is the change that was shown.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::Plan;
use super::preview::{Effect, Verb};
use super::step::{Mutation, New};

impl Plan<'_> {
    /// Equal for two plans that add and remove the same lines, wherever those have moved to. If any step has no diff
    /// to show for it, the files must be exactly as they were too.
    pub(in crate::change) fn digest(&self, effects: &[Effect]) -> u64 {
        let mut hasher = DefaultHasher::new();
        for effect in effects {
            (effect.action, &effect.path, &effect.destination).hash(&mut hasher);
            let lines = effect.diff.iter().flat_map(|hunks| hunks.split('\n'));
            lines.filter(|line| line.starts_with(['+', '-'])).for_each(|line| line.hash(&mut hasher));
        }
        let is_shown = |effect: &Effect| effect.diff.is_some() || effect.action == Verb::Mkdir;
        if effects.iter().all(is_shown) {
            return hasher.finish();
        }
        for step in &self.steps {
            step.preconditions.iter().for_each(|precondition| precondition.hash_into(&mut hasher));
            match &step.mutation {
                Mutation::Put { new: New::File(content, _), .. } | Mutation::Append { content, .. } => {
                    content.in_memory().hash(&mut hasher)
                }
                Mutation::Put { new: New::CopyOf(source, snapshot), .. } => (source, snapshot).hash(&mut hasher),
                _ => {}
            }
        }
        hasher.finish()
    }
}
