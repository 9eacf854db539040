//! The fixed functions between the stages, for one triangle.

use super::datum::Datum;
use super::interface::{Inputs, Record, Records};
use super::invocation::{Fallible, Group};
use super::layout::{variable_ports, Port};
use super::subgroup::{self, Order};
use super::{Draw, Event, Trace};
use stagelink::ir::{Builtin, Handle, Location, Mode, Scalar, Shader, Stage, VarFlags};

/// Vertices in a triangle or patch, and invocations in a workgroup.
pub const CORNERS: usize = 3;

struct Runner<'a> {
    shader: &'a Shader,
    ports: Vec<Vec<Port>>,
    draw: &'a Draw,
    is_first: bool,
    trace: &'a mut Trace,
}

/// What one stage hands to the next.
#[derive(Default)]
struct Geometry {
    records: Records,
    /// The stream of each vertex, if they were emitted.
    streams: Vec<u8>,
}

pub fn run(shaders: &[Shader], draw: &Draw) -> Fallible<Trace> {
    let mut trace = Trace::default();
    let mut geometry = Geometry::default();
    for (position, shader) in shaders.iter().enumerate() {
        let mut ports = vec![Vec::new(); shader.variable_bound()];
        for (id, variable) in shader.variables_of(Mode::Input).chain(shader.variables_of(Mode::Output)) {
            ports[id.index()] = variable_ports(shader, variable);
        }
        let mut runner = Runner { shader, ports, draw, is_first: position == 0, trace: &mut trace };
        geometry = runner.stage(&geometry)?;
        match shaders.get(position + 1).map(|next| next.stage) {
            None | Some(Stage::Fragment) => runner.leave_pipeline(&geometry, position + 1 == shaders.len()),
            _ if shader.stage == Stage::TessControl => runner.observe(0, &geometry.records.shared, false),
            _ => {}
        }
    }
    Ok(trace)
}

impl Runner<'_> {
    /// Runs a group of `size` invocations on each of the inputs. One that is killed gives nothing.
    fn groups(&mut self, inputs: &[&Records], size: usize) -> Fallible<Vec<Option<Geometry>>> {
        let (shader, order) = (self.shader, &Order::new(self.shader));
        let group = |(number, &records)| {
            let records = Some(records).filter(|_| !self.is_first);
            let inputs = Inputs { draw: self.draw, stage: shader.stage, flags: shader.info.flags, number, records };
            let (outputs, output_uses, emitted, is_killed, trace) = Default::default();
            Group { shader, ports: &self.ports, order, inputs, outputs, output_uses, emitted, is_killed, trace }
        };
        let mut groups: Vec<_> = inputs.iter().enumerate().map(group).collect();
        subgroup::run(&mut groups, size)?;
        let finish = |group: Group| {
            self.trace.merge(group.trace);
            let (streams, vertices) = group.emitted.into_iter().unzip();
            let emitted = Records { vertices, shared: Record::new() };
            let records = if shader.stage == Stage::Geometry { emitted } else { group.outputs };
            (!group.is_killed).then_some(Geometry { records, streams })
        };
        Ok(groups.into_iter().map(finish).collect())
    }

    fn stage(&mut self, given: &Geometry) -> Fallible<Geometry> {
        let mut made = Geometry::default();
        match self.shader.stage {
            Stage::Vertex | Stage::TessEval => {
                let vertices = self.groups(&[&given.records; CORNERS], 1)?.into_iter().flatten();
                made.records.vertices = vertices.map(|vertex| vertex.records.shared).collect();
            }
            Stage::Fragment => self.rasterize(given)?,
            stage => {
                let size = if stage == Stage::Geometry { 1 } else { CORNERS };
                made = self.groups(&[&given.records], size)?.remove(0).unwrap_or_default();
            }
        }
        Ok(made)
    }

    /// Shades a fragment of each triangle that three neighbouring vertices make, going round.
    fn rasterize(&mut self, given: &Geometry) -> Fallible {
        let is_drawn = |(index, _): &(usize, _)| given.streams.get(*index).is_none_or(|&stream| stream == 0);
        let vertices: Vec<&Record> =
            given.records.vertices.iter().enumerate().filter(is_drawn).map(|at| at.1).collect();
        let triangle = |first: usize| {
            let corners = vertices.iter().cycle().skip(first).take(CORNERS).map(|&vertex| vertex.clone());
            // A mesh shader's primitives are numbered alongside its vertices.
            Records { vertices: corners.collect(), shared: vertices[first].clone() }
        };
        let triangles: Vec<_> = (0..vertices.len()).map(triangle).collect();
        for (first, fragment) in self.groups(&triangles.iter().collect::<Vec<_>>(), 1)?.into_iter().enumerate() {
            self.trace.events.insert(Event::Covered(first), (Scalar::BOOL, Datum::of(fragment.is_some().into())));
            if let Some(fragment) = fragment {
                self.observe(first, &fragment.records.shared, true);
            }
        }
        Ok(())
    }

    /// Records the outputs that something other than the next shader reads.
    fn observe(&mut self, number: usize, record: &Record, sees_all: bool) {
        for (&place, &(port, datum)) in record {
            let is_builtin = matches!(place.location, Location::Builtin(builtin) if !(Builtin::Color0..=Builtin::TexCoord7).contains(&builtin));
            if sees_all || is_builtin || port.has(VarFlags::ALWAYS_ACTIVE) {
                let event = Event::Output { stage: self.shader.stage, number, place };
                self.trace.events.insert(event, (port.scalar, datum));
            }
        }
    }

    /// What the rasterizer and transform feedback see, and an unknown next stage.
    fn leave_pipeline(&mut self, geometry: &Geometry, is_last: bool) {
        for (number, vertex) in geometry.records.vertices.iter().enumerate() {
            let stream = geometry.streams.get(number).copied().unwrap_or(0);
            if stream == 0 {
                self.observe(number, vertex, is_last);
            }
            for (written, datum) in vertex.values() {
                let io = written.io;
                if io.is_captured() && io.stream == stream {
                    let event =
                        Event::Captured { buffer: io.xfb.buffer, byte: number as u32 * io.xfb.stride + io.xfb.offset };
                    self.trace.events.insert(event, (written.scalar, *datum));
                }
            }
        }
    }
}
