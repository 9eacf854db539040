//! Removing from a stage what linking has made needless.

use super::LinkStage;
use crate::analysis::sampling::asks_for_samples;
use crate::ir::{Mode, Run, ShaderFlags};
use crate::opt::sweep::sweep;
use crate::opt::tidy::tidy;
use crate::opt::unused::remove_if_unused;
use std::cell::OnceCell;

impl LinkStage<'_> {
    /// Removes the code that [`Self::mark`] did not reach.
    pub(crate) fn sweep(&mut self) {
        let (Some(Some(flow)), Some((outputs, live))) = (self.flow.take(), self.live.take()) else {
            return self.ignored.clear();
        };
        self.ignored.retain(|&port| !outputs[port]);
        self.is_changed |= sweep(self.shader, &flow, &live);
        // Only a constant that the sweep made can have become an operand of an access that stays.
        let has_new_operands = self.shader.value_bound() > live.insts.len();
        for accesses in [&mut self.reads, &mut self.writes] {
            match accesses.get_mut().filter(|_| !has_new_operands) {
                Some(accesses) => accesses.drop_removed(self.shader),
                None => *accesses = OnceCell::new(),
            }
        }
    }

    /// Notes that variables were replaced, and whether accesses were removed with them.
    pub(crate) fn note_change(&mut self, orphans_code: bool) {
        self.is_changed = true;
        self.needs_tidying |= orphans_code;
    }

    /// Removes what the changes have left behind.
    pub(crate) fn clean_up(&mut self) {
        if self.needs_tidying || self.shader.value_bound() > self.first_bound {
            tidy(self.shader);
            self.is_changed = true;
        }
        if self.is_changed {
            remove_if_unused(self.shader, &[Mode::Private, Mode::Local], |_, _| true);
        }
        if !self.ignored.is_empty() {
            let is_ignored = |ports: Run<_>| !ports.is_empty() && ports.iter().all(|port| self.ignored.contains(&port));
            remove_if_unused(self.shader, &[Mode::Output], |id, _| is_ignored(self.outputs.of(id)));
        }
    }

    /// Keeps the shader running once for each sample if what asked for that has gone.
    pub(crate) fn keep_shading_rate(&mut self) {
        if self.asked_for_samples && !asks_for_samples(self.shader) {
            self.shader.info.flags |= ShaderFlags::SAMPLE_SHADING;
        }
    }

    /// Brings the shader's properties up to date after a change.
    pub(crate) fn finish(&mut self) {
        self.keep_shading_rate();
        self.shader.refresh_masks();
    }
}
