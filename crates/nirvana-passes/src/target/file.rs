//! Target descriptions as TOML. One table of keys serves reading and writing.

use super::{Features, Int64Classes, MultiplyAdd, OpSet, Target, TargetError};
use crate::lower::lowerable_operations;
use nirvana_ir::Modes;
use std::fmt::Write;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

const VERSION: u32 = 1;
const WIDTHS: [u32; 4] = [8, 16, 32, 64];
const MULTIPLY_ADD: [(&str, MultiplyAdd); 3] =
    [("keep", MultiplyAdd::Keep), ("fuse", MultiplyAdd::Fuse), ("split", MultiplyAdd::Split)];

enum Field<'t> {
    Switch(&'t mut bool),
    Features(&'t mut Features),
    Int64(&'t mut Int64Classes),
    Modes(&'t mut Modes),
    Operations(&'t mut OpSet),
    /// A number of bits, with 0 for the least.
    Width(&'t mut u32),
    /// Several numbers of bits, as their sum.
    Widths(&'t mut u32),
    MultiplyAdd(&'t mut MultiplyAdd),
}

/// Each key with its table, its explanation and where its value goes.
#[rustfmt::skip]
fn keys(target: &mut Target) -> [(&'static str, &'static str, &'static str, Field<'_>); 15] {
    use Field::*;
    let Target { assume, .. } = target;
    [
        ("lower", "features", "Types that leave the module, with their capabilities.", Features(&mut target.remove)),
        ("lower", "int64", "Classes of 64-bit operations that become 32-bit ones.", Int64(&mut target.lower_int64)),
        ("lower", "phis64", "Split each 64-bit phi in two.", Switch(&mut target.split_phis64)),
        ("lower", "min-integer-bits", "Narrower integer arithmetic is widened.", Width(&mut target.min_integer_bits)),
        ("lower", "operations", "Operations that become simpler ones.", Operations(&mut target.lower_operations)),
        ("lower", "rotate", "Widths at which a rotate becomes shifts.", Widths(&mut target.lower_rotate)),
        ("lower", "constant-division", "Divide by a constant by multiplying.", Switch(&mut target.lower_constant_division)),
        ("lower", "conversions", "Spell out saturation and rounding modes.", Switch(&mut target.lower_conversions)),
        ("lower", "multiply-add", "\"keep\", \"fuse\" or \"split\".", MultiplyAdd(&mut target.multiply_add)),
        ("lower", "to-scalars", "Do arithmetic one lane at a time.", Switch(&mut target.scalar)),
        ("has", "unsigned-derivatives", "A derivative of either sign is cheaper.", Switch(&mut target.unsigned_derivatives)),
        ("has", "conditional-discard", "A discard can take a condition.", Switch(&mut target.conditional_discard)),
        ("assume", "bound-descriptors", "Each descriptor is bound, and covers its type.", Switch(&mut assume.bound_descriptors)),
        ("assume", "robust-buffer-access", "Each descriptor is bound, and buffers are bounds-checked.", Switch(&mut assume.robust_buffer_access)),
        ("assume", "safe-loads", "Memory in which a load out of range cannot fault.", Modes(&mut assume.safe_loads)),
    ]
}

fn spelling(constant: &str) -> String {
    constant.to_ascii_lowercase().replace('_', "-")
}

/// The flag with a name, where `all` names them all.
pub(super) fn flag<F: bitflags::Flags + Copy>(what: &str, name: &str) -> Result<F, TargetError> {
    let named = F::FLAGS.iter().map(|flag| (spelling(flag.name()), *flag.value()));
    choose(what, name, named.chain([("all".to_owned(), F::all())]))
}

pub(super) fn choose<S: AsRef<str>, T>(
    what: &str,
    name: &str,
    choices: impl IntoIterator<Item = (S, T)>,
) -> Result<T, TargetError> {
    let mut others = Vec::new();
    for (known, choice) in choices {
        if known.as_ref().eq_ignore_ascii_case(name.trim()) {
            return Ok(choice);
        }
        others.push(known);
    }
    Err(TargetError::unknown(what, name, others))
}

type Item<'i> = Spanned<DeValue<'i>>;

/// The text of a description, which gives errors their lines.
#[derive(Clone, Copy)]
struct Source<'i>(&'i str);

impl Source<'_> {
    fn place(self, offset: usize, error: TargetError) -> TargetError {
        let line = 1 + self.0.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        TargetError { line: Some(line), ..error }
    }

    fn expected(self, what: &str, item: &Item) -> TargetError {
        let found = item.get_ref().type_str();
        self.place(item.span().start, TargetError::new(format!("expected {what}, found {found}")))
    }

    fn word<T>(
        self,
        item: &Item,
        parse: impl Fn(&str) -> Result<T, TargetError>,
    ) -> Result<T, TargetError> {
        let word = item.get_ref().as_str().ok_or_else(|| self.expected("a string", item))?;
        parse(word).map_err(|error| self.place(item.span().start, error))
    }

    fn number(self, item: &Item, what: &str, known: &[u32]) -> Result<u32, TargetError> {
        let (digits, radix) = match item.get_ref() {
            DeValue::Integer(digits) => (digits.as_str(), digits.radix()),
            DeValue::String(digits) => (digits.trim(), 10),
            _ => return Err(self.expected("a number", item)),
        };
        let number = u32::from_str_radix(digits, radix).ok();
        number.filter(|number| known.contains(number)).ok_or_else(|| {
            let message =
                format!("unknown {what} {}; the known ones are {known:?}", digits.escape_debug());
            self.place(item.span().start, TargetError::new(message))
        })
    }

    fn list<T, All: FromIterator<T>>(
        self,
        item: &Item,
        read: impl Fn(&Item) -> Result<T, TargetError>,
    ) -> Result<All, TargetError> {
        let items = item.get_ref().as_array().ok_or_else(|| self.expected("an array", item))?;
        items.iter().map(read).collect()
    }

    fn flags<F>(self, item: &Item, what: &str) -> Result<F, TargetError>
    where
        F: bitflags::Flags + Copy + FromIterator<F>,
    {
        self.list(item, |item| self.word(item, |name| flag::<F>(what, name)))
    }

    fn read(self, field: Field, item: &Item) -> Result<(), TargetError> {
        match field {
            Field::Switch(on) => {
                *on =
                    item.get_ref().as_bool().ok_or_else(|| self.expected("true or false", item))?;
            }
            Field::Features(features) => *features = self.flags(item, "feature")?,
            Field::Int64(classes) => *classes = self.flags(item, "class")?,
            Field::Modes(modes) => *modes = self.flags(item, "kind of memory")?,
            Field::Operations(ops) => {
                let known = || lowerable_operations().map(|op| (op.name(), op));
                let operation = |name: &str| choose("lowerable operation", name, known());
                *ops = self.list(item, |item| self.word(item, operation))?;
            }
            // 8 is no limit, which the default target writes as 0.
            Field::Width(bits) => *bits = self.number(item, "width", &WIDTHS[..3])? & !8,
            Field::Widths(sum) => {
                let widths: Vec<u32> = self.list(item, |i| self.number(i, "width", &WIDTHS))?;
                *sum = widths.iter().fold(0, |sum, width| sum | width);
            }
            Field::MultiplyAdd(choice) => {
                *choice = self.word(item, |name| choose("choice", name, MULTIPLY_ADD))?;
            }
        }
        Ok(())
    }

    fn read_table(self, target: &mut Target, name: &str, item: &Item) -> Result<(), TargetError> {
        let table = item.get_ref().as_table().ok_or_else(|| self.expected("a table", item))?;
        for (key, item) in table {
            let keys = keys(target).map(|(table, key, _, field)| (format!("{table}.{key}"), field));
            let field = choose("key", &format!("{name}.{}", key.get_ref()), keys);
            self.read(field.map_err(|error| self.place(key.span().start, error))?, item)?;
        }
        Ok(())
    }
}

/// An array on one line if that is short, and otherwise on several.
fn array(items: impl Iterator<Item = String>) -> String {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if line.len() + item.len() < 76 => *line += &format!(", {item}"),
            _ => lines.push(item),
        }
    }
    if lines.len() > 1 {
        return format!("[\n    {},\n]", lines.join(",\n    "));
    }
    format!("[{}]", lines.concat())
}

fn flag_array(flags: impl bitflags::Flags) -> String {
    array(flags.iter_names().map(|(name, _)| format!("\"{}\"", spelling(name))))
}

impl Field<'_> {
    fn to_toml(&self) -> String {
        match self {
            Self::Switch(on) => on.to_string(),
            Self::Features(features) => flag_array(**features),
            Self::Int64(classes) => flag_array(**classes),
            Self::Modes(modes) => flag_array(**modes),
            Self::Operations(ops) => array(ops.iter().map(|op| format!("\"{op}\""))),
            Self::Width(bits) => 8.max(**bits).to_string(),
            Self::Widths(sum) => {
                array(WIDTHS.iter().filter(|&width| **sum & width != 0).map(u32::to_string))
            }
            Self::MultiplyAdd(choice) => {
                let named = MULTIPLY_ADD.iter().filter(|(_, known)| known == *choice);
                named.map(|(name, _)| format!("\"{name}\"")).collect()
            }
        }
    }
}

impl Target {
    /// Reads a description. A key that it leaves out is as in its `base`, or else in the default.
    pub fn from_toml(text: &str) -> Result<Self, TargetError> {
        // Text that was copied from a page has these, and no key or value holds a space.
        let text = &text.replace('\u{a0}', " ");
        let source = Source(text);
        let document = DeTable::parse(text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let rest = text.get(offset..).and_then(|rest| rest.lines().next()).unwrap_or_default();
            let before =
                text.get(..offset).and_then(|it| it.rsplit('\n').next()).unwrap_or_default();
            let line: String = before.chars().chain(rest.chars()).take(64).collect();
            source.place(
                offset,
                TargetError::new(format!("{line:?} is not TOML: {}", error.message())),
            )
        })?;
        let document = document.get_ref();
        let version = document.get("version");
        // A later version's keys are not mistakes, so the version is judged first.
        version.map(|item| source.number(item, "version", &[VERSION])).transpose()?;
        let base = document.get("base").map(|item| source.word(item, Self::named)).transpose()?;
        let mut target = base.unwrap_or_default();
        for (key, item) in document {
            match key.get_ref().as_ref() {
                "version" | "base" => {}
                table @ ("lower" | "has" | "assume") => {
                    source.read_table(&mut target, table, item)?;
                }
                other => {
                    let nested = keys(&mut target).map(|(table, key, ..)| format!("{table}.{key}"));
                    let top = ["version", "base", "lower", "has", "assume"].map(String::from);
                    let misplaced = nested.into_iter().find(|k| k.ends_with(&format!(".{other}")));
                    let known = misplaced.map_or(top.to_vec(), |key| vec![key]);
                    let error = TargetError::unknown("key", other, known);
                    return Err(source.place(key.span().start, error));
                }
            }
        }
        let missing = || TargetError::new(format!("the description lacks `version = {VERSION}`"));
        version.map(|_| target).ok_or_else(|| source.place(0, missing()))
    }

    /// The whole description, with a comment on each key.
    pub fn to_toml(&self) -> String {
        let (mut text, mut current) = (format!("version = {VERSION}\n"), "");
        for (table, key, help, field) in keys(&mut self.clone()) {
            if std::mem::replace(&mut current, table) != table {
                let _ = writeln!(text, "\n[{table}]");
            }
            let _ = writeln!(text, "# {help}\n{key} = {}", field.to_toml());
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(text: &str) -> String {
        Target::from_toml(text).unwrap_err().to_string()
    }

    #[test]
    fn every_built_in_target_survives_toml() {
        for (name, _) in Target::built_in() {
            let target = Target::named(name).unwrap();
            assert_eq!(Target::from_toml(&target.to_toml()), Ok(target), "{name}");
        }
    }

    #[test]
    fn line_ends_and_a_byte_order_mark_change_nothing() {
        let target = Target::named("tgl").unwrap();
        let text = format!("\u{feff}\r\n{}", target.to_toml().replace('\n', "\r\n\r\n"));
        assert_eq!(Target::from_toml(&text), Ok(target));
    }

    #[test]
    fn capitals_quoted_numbers_and_no_break_spaces_change_nothing() {
        assert_eq!(Target::from_toml("version\u{a0}= '1'\nbase = 'MALI'"), Target::named("mali"));
    }

    #[test]
    fn keys_replace_those_of_the_base() {
        let target = Target::from_toml("version = 1\nbase = 'skl'\nlower.rotate = [64]").unwrap();
        assert!(target.scalar && target.has_rotate(32) && !target.has_rotate(64));
    }

    #[test]
    fn a_mistake_gets_its_line_and_the_nearest_spelling() {
        assert_eq!(
            refusal("version = 1\n[lower]\nfeatrues = []"),
            "line 3: unknown key `lower.featrues`; did you mean `lower.features`?"
        );
        assert_eq!(
            refusal("version = 1\n[lower]\nint64 = [\n'add',\n'bitcount']"),
            "line 5: unknown class `bitcount`; did you mean `bit-count`?"
        );
        assert_eq!(
            refusal("version = 1\nphis64 = true"),
            "line 2: unknown key `phis64`; did you mean `lower.phis64`?"
        );
        assert_eq!(
            refusal("version = 1\nlower.phis64 = 1"),
            "line 2: expected true or false, found integer"
        );
        assert_eq!(
            refusal("version = 1\nlower.multiply-add = ''"),
            "line 2: unknown choice ``; the choices are keep, fuse, split"
        );
        assert!(refusal("version = 1\n\n[lower").starts_with("line 3: \"[lower\" is not TOML: "));
    }

    #[test]
    fn the_version_is_required_and_known() {
        assert_eq!(refusal(""), "line 1: the description lacks `version = 1`");
        assert!(refusal("version = 2\nnew = 1").starts_with("line 1: unknown version 2"));
    }

    #[test]
    fn a_narrow_type_can_leave_arithmetic_alone() {
        let mut target = Target::default();
        target.lower_features("int8, int16-arithmetic").unwrap();
        assert_eq!(Target::from_toml(&target.to_toml()).as_ref(), Ok(&target));
        let (remove, [byte, short]) = (target.remove, [8, 16].map(nirvana_ir::Type::uint));
        assert!(remove.removes_arithmetic(short) && !remove.removes_storage(short));
        assert!(remove.removes_arithmetic(byte) && remove.removes_storage(byte));
        let error = target.lower_features("in64").unwrap_err();
        assert_eq!(error.to_string(), "unknown feature `in64`; did you mean `int64`?");
    }
}
