//! The types in arithmetic, comparisons and conversions.

use super::signature::Signature;
use crate::ir::{Op, OpKind, Type, TypeId};
use crate::Result;

impl Signature<'_> {
    #[inline]
    pub(super) fn check_arithmetic(&self) -> Result<()> {
        match self.op {
            Op::Select => {
                let (bits, count) = self.lanes(0)?;
                let fits = bits == 1 && (count == 1 || count == self.result_lanes()?.1);
                ensure!(fits, "its condition must be one boolean, or one for each component");
                self.expect(1, self.ty).and_then(|()| self.expect(2, self.ty))
            }
            Op::Bitcast => self.result_lanes().and_then(|_| self.expect(0, self.ty)),
            Op::Dot => {
                let (bits, _) = self.lanes(0)?;
                ensure!(bits > 1 && self.result_lanes()? == (bits, 1), "its result has the wrong type");
                self.expect(1, self.arg_type(0))
            }
            Op::MatMul | Op::Transpose => self.check_matrices(),
            op if op.kind() == OpKind::Float => self.check_float(),
            _ => self.check_componentwise(),
        }
    }

    /// These also work on matrices.
    #[inline]
    fn check_float(&self) -> Result<()> {
        let bits = self.types.scalar_of(self.ty).map_or(0, |scalar| scalar.bits);
        ensure!(bits > 1, "its result must be made of numbers");
        for index in 0..self.args.len() {
            let ty = self.arg_type(index);
            let is_scalar = || matches!(self.types[ty], Type::Scalar(scalar) if scalar.bits == bits);
            ensure!(self.agree(ty, self.ty) || is_scalar(), "operand {index} has the wrong type");
        }
        Ok(())
    }

    fn check_componentwise(&self) -> Result<()> {
        let (result_bits, count) = self.result_lanes()?;
        let (bits, _) = self.lanes(0)?;
        let takes_booleans = matches!(self.op, Op::And | Op::Or | Op::Xor | Op::Not | Op::IEq | Op::INe);
        ensure!(bits > 1 || takes_booleans, "operand 0 must be made of numbers");
        let result_fits = match self.op.kind() {
            OpKind::Conversion => result_bits > 1,
            OpKind::Comparison => result_bits == 1,
            _ => result_bits == bits,
        };
        ensure!(result_fits, "its result has the wrong type");
        let is_shift = matches!(self.op, Op::Shl | Op::SShr | Op::UShr);
        for index in 0..self.args.len() {
            let (own_bits, lanes) = self.lanes(index)?;
            let width_fits = own_bits == bits || (is_shift && own_bits > 1);
            ensure!(width_fits && (lanes == count || lanes == 1), "operand {index} has the wrong type");
        }
        Ok(())
    }

    /// The width, rows and columns of a matrix. A vector is one column.
    fn dimensions(&self, ty: TypeId) -> Option<(u8, u32, u32)> {
        let (column, columns) = match self.types[ty] {
            Type::Matrix { column, count } => (column, count.into()),
            _ => (ty, 1),
        };
        let (scalar, rows) = self.types.as_vector(column)?;
        (scalar.bits > 1 && rows > 1).then_some((scalar.bits, rows, columns))
    }

    fn check_matrices(&self) -> Result<()> {
        let operand = |index: usize| self.dimensions(self.shader[*self.args.get(index)?].ty);
        let expected = match (self.op, operand(0), operand(1)) {
            (Op::Transpose, Some((bits, rows, columns)), _) => Some((bits, columns, rows)),
            (_, Some((bits, length, 1)), Some((other, rows, columns))) => {
                (bits == other && length == rows).then_some((bits, columns, 1))
            }
            (_, Some((bits, rows, length)), Some((other, other_length, columns))) => {
                (bits == other && length == other_length).then_some((bits, rows, columns))
            }
            _ => None,
        };
        ensure!(expected.is_some() && expected == self.dimensions(self.ty), "its dimensions do not fit together");
        Ok(())
    }
}
