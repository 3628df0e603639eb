//! Operations across the lanes of a vector, from operations on each lane.

use crate::lower::emit::{Term, expansions};
use nirvana_ir::Op;

expansions! { |inst|
    Scale(x, factor) => x * factor,
    Dot(x, y) => Term::sum((x * y).parts()),
    Any(x) => x.parts().into_iter().fold(x.constant(inst.ty(), 0), |any, lane| any | lane),
    All(x) => x.parts().into_iter().fold(x.constant(inst.ty(), 1), |all, lane| lane & all),
    Length(x) => if x.ty().is_scalar() { x.fabs() } else { x.dot(x).sqrt() },
    Distance(x, y) => Term::apply(Op::Length, &[x - y]),
    Normalize(x) => {
        let square = x.dot(x);
        // OpenCL gives the zero vector back.
        let square = if inst.is_kernel() { square.feq(0.0).select(square.float(1.0), square) } else { square };
        x.scale(square.rsqrt())
    },
    Cross(x, y) => {
        let (x, y) = (x.parts(), y.parts());
        let lanes = [(1, 2), (2, 0), (0, 1)].map(|(a, b)| x[a] * y[b] - x[b] * y[a]);
        inst.construct(inst.ty(), lanes.into_iter().chain(x.get(3).map(|lane| lane.float(0.0))))
    },
    Reflect(incident, normal) => incident - normal.scale(normal.dot(incident) * 2.0),
    Refract(incident, normal, eta) => {
        let (eta, cosine) = (eta.convert(Op::F2F, inst.ty()), normal.dot(incident));
        let one = eta.float(1.0);
        let k = one - eta * eta * (one - cosine * cosine);
        let refracted = incident.scale(eta) - normal.scale(eta * cosine + k.sqrt());
        k.flt(0.0).select(inst.float(0.0), refracted)
    },
    FaceForward(normal, incident, reference) => reference.dot(incident).flt(0.0).select(normal, -normal),
    ExtractDynamic(vector, index) => {
        let choose = |chosen, lane| index.ieq(lane).select(vector.part(lane), chosen);
        (1..vector.ty().lanes()).fold(vector.part(0), choose)
    },
    InsertDynamic(vector, new, index) => {
        let lane = |lane| index.ieq(lane).select(new, vector.part(lane));
        inst.construct(inst.ty(), (0..vector.ty().lanes()).map(lane))
    },
}
