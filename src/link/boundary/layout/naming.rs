//! Names that are alike in both stages, since older GLSL matches varyings by name.

use super::items::Form;
use super::{Layout, PackedId, PackedVarying};
use crate::analysis::interface::PortId;
use crate::hash::FastMap;
use crate::ir::{Mode, Table, VarId};
use crate::link::boundary::lanes::{Lane, Lanes};
use crate::link::boundary::names::{part_name, stem, swizzled_name};
use crate::link::boundary::pair::{Pair, SIDES};

/// A name that is longer than twice this loses its middle: shading languages limit identifiers.
const KEPT_END: usize = 96;

/// The name of each varying whose two sides would otherwise disagree: in a portable layout all, and in
/// any other the parts of blocks, whose instances may be named differently.
pub(super) fn shared_names(layout: &Layout, pair: Pair, lanes: &Lanes) -> Table<PackedId, Option<String>> {
    let namer = Namer { layout, pair, lanes };
    let wishes = layout.varyings.iter().filter_map(|(id, varying)| Some((namer.wish(varying)?, id)));
    let (mut wishes, mut names) = (wishes.collect::<Vec<_>>(), Table::filled(layout.varyings.len(), None));
    if wishes.is_empty() {
        return names;
    }
    wishes.sort_by_key(|(wish, _)| !wish.is_original);
    // A translator would rename one of two namesakes, and only in that stage.
    let mut taken = namer.other_names();
    for (Wish { name, .. }, id) in wishes {
        let mut candidates = std::iter::once(name.clone()).chain((1..).map(|number| format!("{name}_{number}")));
        names[id] = candidates.find(|candidate| taken.insert(identifier(candidate), ()).is_none());
    }
    names
}

struct Wish {
    name: String,
    /// Both stages already call it that.
    is_original: bool,
}

struct Namer<'a> {
    layout: &'a Layout,
    pair: Pair<'a>,
    lanes: &'a Lanes,
}

impl Namer<'_> {
    fn variable(&self, lane: &Lane, mode: Mode) -> Option<VarId> {
        lane.port(self.pair, mode)?.variable
    }

    fn is_in_block(&self, lane: &Lane, mode: Mode) -> bool {
        let shader = self.pair.shader(mode);
        let fields = |id: VarId| shader.types.as_struct(shader.types.without_arrays(shader[id].ty));
        self.variable(lane, mode).and_then(fields).is_some_and(|fields| fields.is_block)
    }

    fn wish(&self, varying: &PackedVarying) -> Option<Wish> {
        let first = &self.lanes[self.layout.lanes_of(varying)[0]];
        let is_in_block = SIDES.into_iter().any(|mode| self.is_in_block(first, mode));
        if !self.layout.is_portable {
            let name = (is_in_block && varying.form != Form::Fixed).then(|| self.producers_name(varying))??;
            return Some(Wish { name, is_original: false });
        }
        let [output, input] =
            SIDES.map(|mode| self.whole_variable(varying, mode).map(|id| &self.pair.shader(mode)[id]));
        let original = output.zip(input).filter(|(output, input)| output.name == input.name);
        let original = match varying.form {
            // Transform feedback may know the output by its name.
            Form::Fixed => Some(output.filter(|_| !is_in_block)?),
            _ => original.map(|(output, _)| output),
        };
        Some(match original.map(|output| &output.name).filter(|name| !name.is_empty() && **name == identifier(name)) {
            Some(name) => Wish { name: name.clone(), is_original: true },
            None => Wish { name: self.portable_name(varying), is_original: false },
        })
    }

    /// The variable of one stage that is the varying, or that a fixed lane begins.
    fn whole_variable(&self, varying: &PackedVarying, mode: Mode) -> Option<VarId> {
        let own = self.layout.lanes_of(varying);
        let id = self.variable(&self.lanes[own[0]], mode)?;
        let count = if varying.form == Form::Fixed { 1 } else { usize::MAX };
        let ports = self.pair.interface(mode).of(id).iter().take(count).map(Some);
        ports.eq(own.iter().map(|&lane| self.lanes[lane].ports[mode])).then_some(id)
    }

    fn producers_name(&self, varying: &PackedVarying) -> Option<String> {
        let own = self.layout.lanes_of(varying).iter();
        let ports: Vec<_> = own.filter_map(|&lane| self.lanes[lane].ports.output).collect();
        let (shader, interface, first) = (self.pair.producer.shader(), &self.pair.producer.outputs, *ports.first()?);
        Some(match varying.form {
            Form::Aggregate(_, types) => part_name(shader, interface, first, shader.types.depth(types.output?)),
            _ => swizzled_name(shader, interface, &ports),
        })
    }

    /// `v_uv_fog` for parts of `outUv` and `fog`. The prefix keeps it clear of every language's own words.
    fn portable_name(&self, varying: &PackedVarying) -> String {
        let part = |(mode, port): (Mode, PortId)| {
            let (shader, interface) = (self.pair.shader(mode), self.pair.interface(mode));
            let depth = match varying.form {
                Form::Vector => 0,
                Form::Aggregate(_, types) => types[mode].map_or(0, |ty| shader.types.depth(ty)),
                Form::Fixed => u32::MAX,
            };
            let name = part_name(shader, interface, port, depth);
            let last = stem(name.rsplit('.').next().unwrap_or_default());
            last.strip_prefix("v_").unwrap_or(last).to_owned()
        };
        let ends = self
            .layout
            .lanes_of(varying)
            .iter()
            .filter_map(|&lane| SIDES.into_iter().find_map(|mode| Some((mode, self.lanes[lane].ports[mode]?))));
        let mut parts: Vec<_> = ends.take(if varying.form == Form::Vector { 4 } else { 1 }).map(part).collect();
        parts.dedup();
        identifier(&format!("v_{}", parts.join("_")))
    }

    /// What the two stages call their variables, but for those that this layout replaces or renames.
    fn other_names(&self) -> FastMap<String, ()> {
        let mut names = FastMap::default();
        for mode in SIDES {
            let (interface, usage) = (self.pair.interface(mode), &self.pair.accesses(mode).usage);
            let whole = self.layout.varyings.items().iter().filter_map(|varying| self.whole_variable(varying, mode));
            let whole: Vec<_> = whole.collect();
            for (id, variable) in self.pair.shader(mode).variables() {
                let lives_on = mode == Mode::Output && interface.of(id).iter().any(|port| usage[port].read);
                let is_other = match whole.contains(&id) {
                    true => !self.layout.is_portable,
                    false => variable.mode != mode || lives_on,
                };
                if is_other && variable.mode != Mode::Local {
                    names.insert(identifier(&variable.name), ());
                }
            }
        }
        names
    }
}

/// Letters and digits, with one underscore between runs of them.
fn identifier(name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut joined = words.collect::<Vec<_>>().join("_");
    if joined.len() > 2 * KEPT_END {
        joined.replace_range(KEPT_END..joined.len() - KEPT_END, "x");
    }
    joined
}
