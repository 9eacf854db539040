//! Which stage may feed which.

use crate::error::{bail, Result};
use crate::ir::Stage;

/// Fails unless `consumer` can directly follow `producer`.
pub(crate) fn check_adjacent(producer: Stage, consumer: Stage) -> Result<()> {
    use Stage::*;
    match (producer, consumer) {
        (Vertex, TessControl | TessEval | Geometry | Fragment)
        | (TessControl, TessEval)
        | (TessEval, Geometry | Fragment)
        | (Task, Mesh)
        | (Geometry | Mesh, Fragment) => Ok(()),
        _ => bail!(Precondition, "wrong stage order: a {consumer} shader cannot directly follow a {producer} shader"),
    }
}
