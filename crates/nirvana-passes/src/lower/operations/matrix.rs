//! Matrix arithmetic from operations on columns and lanes.

use crate::lower::emit::{Term, Terms, expansions};
use nirvana_ir::Type;
use rustc_hash::FxHashMap;

expansions! { |inst|
    MatrixScale(matrix, factor) => by_column(inst, matrix, |column| column.scale(factor)),
    MatrixTimesVector(matrix, vector) => product(&matrix.parts(), vector),
    VectorTimesMatrix(vector, matrix) => by_column(inst, matrix, |column| vector.dot(column)),
    MatrixTimesMatrix(x, y) => {
        let columns = x.parts();
        by_column(inst, y, |column| product(&columns, column))
    },
    OuterProduct(column, row) => by_column(inst, row, |factor| column.scale(factor)),
    Transpose(matrix) => {
        let columns = matrix.parts();
        let row = |row| inst.construct(column_type(inst), columns.iter().map(|x| x.part(row)));
        inst.construct(inst.ty(), (0..inst.part_count()).map(row))
    },
    Determinant(matrix) => Minors::of(matrix).without(0, 0),
    Inverse(matrix) => {
        let (mut minors, size) = (Minors::of(matrix), matrix.part_count());
        let determinant = minors.without(0, 0);
        let reciprocal = determinant.float(1.0) / determinant;
        let column = |column: u32| {
            let cofactor = |row: u32| {
                let minor = minors.without(1 << row, 1 << column);
                if (row + column).is_multiple_of(2) { minor } else { -minor }
            };
            inst.construct(column_type(inst), (0..size).map(cofactor)).scale(reciprocal)
        };
        inst.construct(inst.ty(), (0..size).map(column))
    },
}

fn column_type(matrix: Term) -> Type {
    matrix.module().types.part(matrix.ty(), 0).expect("a matrix has columns")
}

fn by_column<'e>(inst: Term<'e>, x: Term<'e>, map: impl Fn(Term<'e>) -> Term<'e>) -> Term<'e> {
    inst.construct(inst.ty(), x.parts().into_iter().map(map))
}

fn product<'e>(columns: &[Term<'e>], vector: Term<'e>) -> Term<'e> {
    Term::sum(columns.iter().zip(vector.parts()).map(|(column, lane)| column.scale(lane)))
}

/// The determinants of a square matrix's parts, each computed once.
struct Minors<'e> {
    columns: Vec<Terms<'e>>,
    known: FxHashMap<(u32, u32), Term<'e>>,
}

impl<'e> Minors<'e> {
    fn of(matrix: Term<'e>) -> Self {
        let columns = matrix.parts().into_iter().map(Term::parts).collect();
        Self { columns, known: FxHashMap::default() }
    }

    /// The determinant without the columns and rows whose bits are set.
    fn without(&mut self, columns: u32, rows: u32) -> Term<'e> {
        if let Some(&known) = self.known.get(&(columns, rows)) {
            return known;
        }
        let (column, size) = (columns.trailing_ones() as usize, self.columns.len());
        let is_last = columns.count_ones() as usize + 1 == size;
        let kept = (0..size).filter(|row| rows >> row & 1 == 0);
        let term = |row: usize| {
            let entry = self.columns[column][row];
            if is_last {
                entry
            } else {
                entry * self.without(columns | 1 << column, rows | 1 << row)
            }
        };
        let alternate = |(_, sum), (at, term): (usize, Term<'e>)| {
            (at, if at.is_multiple_of(2) { sum + term } else { sum - term })
        };
        let (_, minor) = kept.map(term).enumerate().reduce(alternate).expect("a row is left");
        self.known.insert((columns, rows), minor);
        minor
    }
}
