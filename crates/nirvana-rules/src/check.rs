//! From trees to a checked rule.

use crate::syntax::{Mistake, Syntax, Tree, Written, mistake};
use crate::{Fact, Id, Kind, Needs, Node, Rule, Term, is_lanewise, types};
use nirvana_ir::{Class, Op, Props};

const FACTS: [(&str, Fact); 6] = [
    ("possible_bits", Fact::PossibleBits),
    ("certain_bits", Fact::CertainBits),
    ("least", Fact::Least),
    ("greatest", Fact::Greatest),
    ("never_nan", Fact::NeverNan),
    ("whole", Fact::Whole),
];

#[derive(Default)]
struct Checker<'w> {
    nodes: Vec<Node>,
    /// Where each node was written.
    places: Vec<usize>,
    variables: Vec<(String, Id)>,
    /// The pattern's operations. Written a second time, one means the same instruction.
    matched: Vec<(&'w Tree, Id)>,
    /// The pattern's constant expressions, which may name variables that come later.
    fixed: Vec<(&'w Tree, Id)>,
    conditions: Vec<Id>,
    needs: Needs,
}

pub fn check(written: &Written, place: String) -> Result<Rule, Mistake> {
    let mut checker = Checker::default();
    checker.pattern(&written.pattern)?;
    let pattern_len = checker.nodes.len();
    if !matches!(checker.nodes[0].term, Term::Apply(..)) {
        return mistake(written.pattern.at, "a pattern starts with an operation");
    }
    if pattern_len > Rule::MAX_PATTERN {
        return mistake(written.at, format!("a pattern has at most {} parts", Rule::MAX_PATTERN));
    }
    for (tree, id) in std::mem::take(&mut checker.fixed) {
        checker.nodes[usize::from(id)].term = Term::Fixed(checker.constant(tree)?);
    }
    if let Some(condition) = &written.condition {
        checker.condition(condition)?;
    }
    if converts(&written.result) {
        // It goes to the root's width, whatever a conversion that reads the same went to.
        checker.matched.retain(|(tree, id)| **tree != written.result || *id == 0);
    }
    let result = checker.expression(&written.result)?;
    if result == 0 {
        return mistake(written.result.at, "the result is the pattern itself");
    }
    let Checker { mut nodes, places, variables, conditions, needs, .. } = checker;
    types::infer(&mut nodes, pattern_len, result).or_else(|(at, why)| mistake(places[at], why))?;
    let name = written.name.clone();
    let rule = Rule { name, place, nodes, pattern_len, variables, conditions, result, needs };
    if let Some(&id) = rule.conditions.iter().find(|&&id| rule.node(id).kind != Kind::Bool) {
        return mistake(places[usize::from(id)], "a condition is a boolean");
    }
    if needs.intersects(Needs::FLOAT_MODE) && !rule.has_floats() {
        return mistake(written.at, "only a rule about floats can depend on the float mode");
    }
    match (pattern_len..rule.nodes.len()).find(|&at| moves_derivative(&rule, &rule.nodes[at])) {
        Some(at) => mistake(places[at], "a new derivative takes the first matched one's operand"),
        None => Ok(rule),
    }
}

fn converts(tree: &Tree) -> bool {
    let Syntax::Call(name, _) = &tree.syntax else { return false };
    let result = Op::named(name).map(|op| op.info().result);
    matches!(result, Some(Class::AnyInt | Class::AnyUint | Class::AnyFloat))
}

/// A new derivative is placed beside a matched one, where only that one's operand is sure to exist.
fn moves_derivative(rule: &Rule, node: &Node) -> bool {
    let operand = |node: &Node| match node.term {
        Term::Apply(op, [operand, ..]) if op.is(Props::DERIVATIVE) => Some(operand),
        _ => None,
    };
    operand(node).is_some() && operand(node) != rule.pattern().iter().find_map(operand)
}

fn operation(name: &str, operands: &[Tree], at: usize) -> Result<Op, Mistake> {
    let Some(op) = Op::named(name).filter(|op| op.is(Props::FOLDS | Props::DERIVATIVE)) else {
        return mistake(at, format!("`{name}` is not an arithmetic operation"));
    };
    match op.info().operands().len() {
        count if count == operands.len() => Ok(op),
        count => mistake(at, format!("`{name}` takes {count} operands")),
    }
}

impl<'w> Checker<'w> {
    fn add(&mut self, tree: &Tree, term: Term, kind: Kind, constant: bool) -> Result<Id, Mistake> {
        let id = Id::try_from(self.nodes.len()).or_else(|_| mistake(tree.at, "too long a rule"))?;
        self.nodes.push(Node { term, kind, sized_as: None, constant });
        self.places.push(tree.at);
        Ok(id)
    }

    fn variable(&self, name: &str) -> Option<Id> {
        self.variables.iter().find(|(known, _)| known == name).map(|variable| variable.1)
    }

    fn already_matched(&self, tree: &Tree) -> Option<Id> {
        self.matched.iter().find(|(known, _)| *known == tree).map(|matched| matched.1)
    }

    fn pattern(&mut self, tree: &'w Tree) -> Result<Id, Mistake> {
        match &tree.syntax {
            Syntax::Name(name) | Syntax::ConstantName(name) if name != "N" => {
                let constant = matches!(tree.syntax, Syntax::ConstantName(_));
                if let Some(id) = self.variable(name) {
                    return match self.nodes[usize::from(id)].constant == constant {
                        true => Ok(id),
                        false => mistake(tree.at, "in a pattern, write `#` each time or never"),
                    };
                }
                let term = if constant { Term::Known } else { Term::Input };
                let id = self.add(tree, term, Kind::Open, constant)?;
                self.variables.push((name.clone(), id));
                Ok(id)
            }
            Syntax::Call(name, operands) => {
                if let Some(id) = self.already_matched(tree) {
                    return Ok(id);
                }
                if let ("splat", [Tree { syntax: Syntax::ConstantName(_), .. }]) =
                    (name.as_str(), &operands[..])
                {
                    let id = self.pattern(&operands[0])?;
                    self.nodes[usize::from(id)].term = Term::Uniform;
                    return Ok(id);
                }
                let id = self.add(tree, Term::Input, Kind::Open, false)?;
                self.nodes[usize::from(id)].term = match (name.as_str(), &operands[..]) {
                    ("splat", [scalar]) => Term::Splat(self.pattern(scalar)?),
                    _ => self.apply(name, operands, tree.at, Self::pattern)?,
                };
                self.matched.push((tree, id));
                Ok(id)
            }
            _ => {
                let id = self.add(tree, Term::Known, Kind::Open, true)?;
                self.fixed.push((tree, id));
                Ok(id)
            }
        }
    }

    fn apply(
        &mut self,
        name: &str,
        operands: &'w [Tree],
        at: usize,
        read: fn(&mut Self, &'w Tree) -> Result<Id, Mistake>,
    ) -> Result<Term, Mistake> {
        let (op, mut ids) = (operation(name, operands, at)?, [0; 4]);
        for (id, operand) in ids.iter_mut().zip(operands) {
            *id = read(self, operand)?;
        }
        Ok(Term::Apply(op, ids))
    }

    fn condition(&mut self, tree: &'w Tree) -> Result<(), Mistake> {
        let need = |name: &str| Needs::from_name(&name.to_uppercase());
        match &tree.syntax {
            Syntax::Operator("and", parts) => parts.iter().try_for_each(|p| self.condition(p))?,
            Syntax::Name(name) if need(name).is_some() => self.needs.extend(need(name)),
            _ => {
                let id = self.constant(tree)?;
                self.conditions.push(id);
            }
        }
        Ok(())
    }

    fn constant(&mut self, tree: &'w Tree) -> Result<Id, Mistake> {
        let id = self.expression(tree)?;
        match self.nodes[usize::from(id)].constant {
            true => Ok(id),
            false => mistake(tree.at, "only constants and facts can stand here"),
        }
    }

    fn matched_part(&self, tree: &Tree) -> Result<Id, Mistake> {
        let found = match &tree.syntax {
            Syntax::Name(name) => self.variable(name),
            _ => self.already_matched(tree),
        };
        found.map_or_else(|| mistake(tree.at, "this is not a part of the pattern"), Ok)
    }

    fn expression(&mut self, tree: &'w Tree) -> Result<Id, Mistake> {
        if let Some(id) = self.already_matched(tree) {
            return Ok(id);
        }
        let (name, operands) = match &tree.syntax {
            Syntax::Name(name) if name == "N" => {
                let Some(first) = self.nodes.iter().position(|n| n.term == Term::Input) else {
                    return mistake(tree.at, "`N` is the width of a variable, and there is none");
                };
                return self.add(tree, Term::Width(first as Id), Kind::Int, true);
            }
            Syntax::Name(_) => return self.matched_part(tree),
            Syntax::ConstantName(_) => return mistake(tree.at, "`#` belongs in the pattern"),
            &Syntax::Integer(value) => {
                return self.add(tree, Term::Integer(value), Kind::Int, true);
            }
            &Syntax::Real(value) => return self.add(tree, Term::Real(value), Kind::Float, true),
            &Syntax::Boolean(value) => {
                return self.add(tree, Term::Integer(value.into()), Kind::Bool, true);
            }
            Syntax::Call(name, operands) => (name.as_str(), operands),
            Syntax::Operator(name, operands) => (*name, operands),
        };
        if let [of] = &operands[..] {
            if name == "bits" {
                return self.add(tree, Term::Width(self.matched_part(of)?), Kind::Int, true);
            }
            if let Some(&(_, fact)) = FACTS.iter().find(|fact| fact.0 == name) {
                return self.add(tree, Term::Query(fact, self.matched_part(of)?), Kind::Open, true);
            }
        }
        let term = self.apply(name, operands, tree.at, Self::expression)?;
        let constant = matches!(term, Term::Apply(op, _) if is_lanewise(op) && op.is(Props::FOLDS))
            && term.operands().iter().all(|&id| self.nodes[usize::from(id)].constant);
        self.add(tree, term, Kind::Open, constant)
    }
}

#[cfg(test)]
mod tests {
    use crate::parse;

    #[test]
    fn a_mistake_is_shown_where_it_stands() {
        let error = parse("a.rules", "// Fine.\r\nok: ineg(ineg(x)) => x;\r\nbad: ineg(x) => y;");
        let shown = "a.rules:3:17: this is not a part of the pattern\nbad: ineg(x) => y;\n";
        assert_eq!(error.unwrap_err(), format!("{shown}{:>17}", "^"));
    }

    #[test]
    fn each_kind_of_mistake_is_refused() {
        for (rule, why) in [
            ("r: iadd(x) => x;", "takes 2 operands"),
            ("r: plus(x, 0) => x;", "not an arithmetic operation"),
            ("r: iadd(x, 0.0) => x;", "expected int, found float"),
            ("r: ieq(x, 0) => x;", "expected bool, found int"),
            ("r: iadd(x, y) => x if y == 0;", "only constants and facts"),
            ("r: iadd(x, #c) => x if c;", "a condition is a boolean"),
            ("r: iadd(x, 0) => x if finite;", "only a rule about floats"),
            ("r: ineg(x) => f2s(s2f(x));", "does not decide"),
            ("r: fneg(ddx(x)) => ddx(fneg(x));", "a new derivative"),
            ("r: ineg(x) => ineg(x);", "the pattern itself"),
            ("r: x => x;", "starts with an operation"),
            ("r: ineg(x) => x", "expected `;`"),
            ("for A B in iadd { }", "expected 2 words"),
        ] {
            let error = parse("", rule).unwrap_err();
            assert!(error.contains(why), "{rule}: {error}");
        }
    }

    #[test]
    fn a_family_names_each_member() {
        let rules = parse("", "for OP in iand, ior { OP_self: OP(x, x) => x; }").unwrap();
        assert_eq!(rules.iter().map(|r| &r.name).collect::<Vec<_>>(), ["iand_self", "ior_self"]);
    }
}
