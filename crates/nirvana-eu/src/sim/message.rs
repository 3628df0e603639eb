//! The data port's messages.

use super::execute::channels;
use super::float;
use super::registers::{Registers, locate};
use super::value::{Cells, Value, low_bytes, read_bits, write_bits};
use super::{Cause, Memory, Origin, arithmetic};
use crate::isa::{File, Instruction, Options, REGISTER_BYTES, Type};
use crate::send::{Addressing, AtomicOp, Lengths, Operation, Surface};

const REGISTER: usize = REGISTER_BYTES as usize;
/// Intel's compiler sets a bit above these, to tell offset 0 from a null pointer.
const SHARED_OFFSET_BITS: u64 = 0x0fff_ffff;

/// The memory that one thread can reach.
pub struct Spaces<'a> {
    pub memory: &'a mut Memory,
    pub shared: &'a mut Cells,
    pub scratch: &'a mut Cells,
    /// The stateless addresses of the thread's scratch space.
    pub scratch_addresses: std::ops::Range<u64>,
}

/// One send being carried out.
pub struct Transfer<'a> {
    pub spaces: Spaces<'a>,
    pub registers: &'a mut Registers,
    pub instruction: &'a Instruction,
    pub lengths: Lengths,
    pub enabled: u32,
    /// Offset, size and value: held back, since a reply may overwrite its payload.
    pub reply: Vec<(usize, usize, Value)>,
}

impl Transfer<'_> {
    pub fn run(mut self, operation: Operation) -> Result<(), Cause> {
        self.check_lengths(operation)?;
        let header = usize::from(self.lengths.header || operation.needs_header());
        let data = REGISTER * (header + usize::from(operation.registers()[0]));
        match operation {
            Operation::Untyped { write, addressing, lanes, components } => {
                for lane in self.lanes(lanes, true)? {
                    let address = self.lane_address(addressing, lane, 1, 4)?;
                    for (index, component) in channels(components.into()).enumerate() {
                        let address = Value {
                            bits: address.bits.wrapping_add(4 * u64::from(component)),
                            ..address
                        };
                        self.shift(
                            write,
                            addressing,
                            address,
                            4,
                            data,
                            4 * (index * usize::from(lanes) + lane),
                        )?;
                    }
                }
            }
            Operation::Scattered { write, addressing, lanes, size, count } => {
                let scale = if matches!(addressing, Addressing::Offset(_)) { size } else { 1 };
                let (element, count) =
                    if size == 1 { (count.into(), 1) } else { (usize::from(size), count) };
                for lane in self.lanes(lanes, false)? {
                    let address = self.lane_address(addressing, lane, scale.into(), size.into())?;
                    for index in 0..usize::from(count) {
                        let address = Value {
                            bits: address.bits.wrapping_add((index * element) as u64),
                            ..address
                        };
                        self.shift(
                            write,
                            addressing,
                            address,
                            element,
                            data,
                            element.max(4) * (index * usize::from(lanes) + lane),
                        )?;
                    }
                }
            }
            Operation::Block { write, addressing, words, high, unaligned, .. } => {
                let address = match addressing {
                    Addressing::Address(_) => self.required(0, 8, "an address")?,
                    Addressing::Offset(surface) => {
                        self.base(surface)?
                            + self.required(8, 4, "an address")? * if unaligned { 1 } else { 16 }
                    }
                };
                aligned(address, if unaligned { 4 } else { 16 })?;
                let first = 4 * usize::from(high);
                self.block(
                    write,
                    addressing,
                    address,
                    first..first + 4 * usize::from(words),
                    write,
                )?;
            }
            Operation::Scratch { write, offset, registers, dword_channels, .. } => {
                let address = self.base(Surface::STATELESS)? + u64::from(offset) * REGISTER as u64;
                let addressing = Addressing::Offset(Surface::STATELESS);
                self.block(
                    write,
                    addressing,
                    address,
                    0..8 * usize::from(registers),
                    write || dword_channels,
                )?;
            }
            Operation::Atomic { op, addressing, lanes, size, returns } => {
                let (size, slot) = (usize::from(size), usize::from(size.max(4)));
                for lane in self.lanes(lanes, true)? {
                    let address = self.lane_address(addressing, lane, 1, size as u64)?;
                    let mut operands = [0; 2];
                    for (index, operand) in
                        operands.iter_mut().enumerate().take(op.operand_count().into())
                    {
                        *operand = self.required(
                            data + slot * (index * usize::from(lanes) + lane),
                            size,
                            "an atomic's operand",
                        )?;
                    }
                    let old = self.load(addressing, address, size)?;
                    let new = Value::known(atomic(op, old.bits, operands, size)?);
                    let new = new.undefined_if(!old.is_defined() && op != AtomicOp::Exchange);
                    self.store(addressing, address, size, new)?;
                    if returns {
                        let returned = if op == AtomicOp::PreDecrement { new } else { old };
                        self.reply.push((slot * lane, slot, returned.padded(size)));
                    }
                }
            }
            // Every access is visible at once, and the reply is only there to be waited for.
            Operation::Fence { .. } | Operation::Barrier | Operation::EndOfThread { .. } => {}
        }
        self.deliver()
    }

    fn check_lengths(&self, operation: Operation) -> Result<(), Cause> {
        let [addresses, data, reply] = operation.registers();
        let Lengths { header, payloads: [first, second], reply: given } = self.lengths;
        let sent = u8::from(header || operation.needs_header()) + addresses + data;
        match () {
            () if first + second < sent => {
                Err(Cause::MessageLength { part: "payload", needed: sent, given: first + second })
            }
            () if given < reply && !self.instruction.dst.place.is_null() => {
                Err(Cause::MessageLength { part: "reply", needed: reply, given })
            }
            () => Ok(()),
        }
    }

    fn deliver(self) -> Result<(), Cause> {
        let Some(first) = self.instruction.dst.place.in_file(File::General) else { return Ok(()) };
        self.registers.suspect = Origin { offset: self.registers.reader, register: None };
        for (offset, size, value) in self.reply {
            self.registers.set(locate(first, offset as u32, size)?, size, value);
        }
        Ok(())
    }

    /// Bytes of the two payloads, taken as one.
    fn payload(&mut self, offset: usize, size: usize) -> Result<Value, Cause> {
        let first_bytes = REGISTER * usize::from(self.lengths.payloads[0]);
        let (source, offset) =
            if offset < first_bytes { (0, offset) } else { (1, offset - first_bytes) };
        let Some(first) = self.instruction.src[source].place.in_file(File::General) else {
            return Cause::not_modelled(
                "a payload that is not named directly in the general registers",
            );
        };
        Ok(self.registers.get(locate(first, offset as u32, size)?, size))
    }

    fn required(&mut self, offset: usize, size: usize, what: &'static str) -> Result<u64, Cause> {
        let value = self.payload(offset, size)?;
        self.registers.require(value, what)
    }

    /// The lanes that take part. The header of some messages has a mask of its own.
    fn lanes(
        &mut self,
        lanes: u8,
        header_masks: bool,
    ) -> Result<impl Iterator<Item = usize> + use<>, Cause> {
        let mask = if header_masks && self.lengths.header {
            self.required(28, 2, "a header's mask")?
        } else {
            0xffff
        };
        Ok(channels(self.enabled & mask as u32 & ((1 << lanes) - 1)).map(|lane| lane as usize))
    }

    /// What a header adds to 32-bit stateless offsets. In a copy of r0 that is the scratch space.
    fn base(&mut self, surface: Surface) -> Result<u64, Cause> {
        if !matches!(surface, Surface::STATELESS | Surface::STATELESS_NON_COHERENT) {
            return Ok(0);
        }
        let Value { bits, undefined } = self.payload(20, 4)?;
        self.registers.require(
            Value { bits: bits & !0x3ff, undefined: undefined & !0x3ff },
            "a header's base address",
        )
    }

    fn lane_address(
        &mut self,
        addressing: Addressing,
        lane: usize,
        scale: u64,
        alignment: u64,
    ) -> Result<Value, Cause> {
        let first = REGISTER * usize::from(self.lengths.header);
        let address = match addressing {
            Addressing::Address(_) => self.payload(first + 8 * lane, 8)?,
            Addressing::Offset(surface) => {
                let (mut base, mut common) = (0, 0);
                if self.lengths.header {
                    base = self.base(surface)?;
                    if matches!(
                        self.instruction.message.operation(),
                        Some(Operation::Scattered { .. })
                    ) {
                        common = self.required(8, 4, "a header's offset")?;
                    }
                }
                let offset = self.payload(first + 4 * lane, 4)?;
                Value { bits: base + (common + offset.bits) * scale, ..offset }
            }
        };
        if address.is_defined() {
            aligned(address.bits, alignment)?;
        }
        Ok(address)
    }

    /// Moves one element between memory and `offset` in the reply, or in the payload's `data`.
    fn shift(
        &mut self,
        write: bool,
        addressing: Addressing,
        address: Value,
        size: usize,
        data: usize,
        offset: usize,
    ) -> Result<(), Cause> {
        if write {
            self.registers.require(address, "an address")?;
            let value = self.payload(data + offset, size)?;
            return self.store(addressing, address, size, value);
        }
        let value = self.load(addressing, address, size)?;
        self.reply.push((offset, size.max(4), value.padded(size)));
        Ok(())
    }

    /// Without `(W)`, each channel governs a dword of each register, or else its group of four.
    fn block(
        &mut self,
        write: bool,
        addressing: Addressing,
        address: u64,
        dwords: std::ops::Range<usize>,
        by_dword: bool,
    ) -> Result<(), Cause> {
        let period = usize::from(self.instruction.exec_size.clamp(8, 16));
        let everything = self.instruction.has(Options::NO_MASK) && self.enabled != 0;
        for (index, dword) in dwords.enumerate() {
            let governing =
                if by_dword { 1 << (dword % period) } else { 0xf << ((dword % period) & !3) };
            if everything || self.enabled & governing != 0 {
                let address = Value::known(address.wrapping_add(4 * index as u64));
                self.shift(write, addressing, address, 4, REGISTER, 4 * dword)?;
            }
        }
        Ok(())
    }

    fn load(
        &mut self,
        addressing: Addressing,
        address: Value,
        size: usize,
    ) -> Result<Value, Cause> {
        let loaded = match self.spaces.find(addressing, address.bits, size) {
            Ok(Found::Plain(bytes)) => Value::known(read_bits(bytes)),
            Ok(Found::OutOfBounds) => Value::known(0),
            Ok(Found::Tracked(cells, at, _)) => cells.get(at, size).unwrap_or(Value::UNDEFINED),
            Err(cause) => return self.registers.require(address, "an address").and(Err(cause)),
        };
        Ok(loaded.undefined_if(!address.is_defined()).truncated(size))
    }

    fn store(
        &mut self,
        addressing: Addressing,
        address: Value,
        size: usize,
        value: Value,
    ) -> Result<(), Cause> {
        let address = self.registers.require(address, "an address")?;
        match self.spaces.find(addressing, address, size)? {
            Found::Plain(bytes) => {
                write_bits(bytes, self.registers.require(value, "a stored value")?)
            }
            Found::OutOfBounds => {}
            Found::Tracked(cells, at, space) => {
                cells.set(at, size, value).ok_or(Cause::OutsideMemory { space, address, size })?
            }
        }
        Ok(())
    }
}

enum Found<'a> {
    Plain(&'a mut [u8]),
    /// Of a surface: reads give zero and writes are dropped.
    OutOfBounds,
    Tracked(&'a mut Cells, usize, &'static str),
}

impl Spaces<'_> {
    fn find(
        &mut self,
        addressing: Addressing,
        address: u64,
        size: usize,
    ) -> Result<Found<'_>, Cause> {
        match addressing {
            Addressing::Offset(Surface::SHARED) => Ok(Found::Tracked(
                self.shared,
                (address & SHARED_OFFSET_BITS) as usize,
                "shared memory",
            )),
            Addressing::Offset(Surface::BINDLESS) => Cause::not_modelled("bindless surfaces"),
            Addressing::Offset(Surface::STATELESS | Surface::STATELESS_NON_COHERENT)
            | Addressing::Address(_) => {
                if self.scratch_addresses.contains(&address) {
                    let at = (address - self.scratch_addresses.start) as usize;
                    return Ok(Found::Tracked(self.scratch, at, "the thread's scratch space"));
                }
                self.memory.at_address(address, size).map(Found::Plain)
            }
            Addressing::Offset(Surface(index)) => Ok(self
                .memory
                .in_surface(index, address, size)?
                .map_or(Found::OutOfBounds, Found::Plain)),
        }
    }
}

fn aligned(address: u64, alignment: u64) -> Result<(), Cause> {
    if address.is_multiple_of(alignment) {
        Ok(())
    } else {
        Err(Cause::Misaligned { address, alignment })
    }
}

fn atomic(op: AtomicOp, old: u64, [x, y]: [u64; 2], size: usize) -> Result<u64, Cause> {
    let (signed_type, float_type) = match size {
        2 => (Type::W, Type::HF),
        4 => (Type::D, Type::F),
        _ => (Type::Q, Type::DF),
    };
    let signed = |&bits: &u64| arithmetic::extend(bits, signed_type);
    let [old_float, x_float] = [old, x].map(|bits| float::decode(bits, float_type));
    let replace_if = |condition, new| if condition { new } else { old };
    let new = match op {
        AtomicOp::And => old & x,
        AtomicOp::Or => old | x,
        AtomicOp::Xor => old ^ x,
        AtomicOp::Exchange => x,
        AtomicOp::Increment => old.wrapping_add(1),
        AtomicOp::Decrement | AtomicOp::PreDecrement => old.wrapping_sub(1),
        AtomicOp::Add => old.wrapping_add(x),
        AtomicOp::Subtract => old.wrapping_sub(x),
        AtomicOp::ReverseSubtract => x.wrapping_sub(old),
        AtomicOp::SignedMax => std::cmp::max_by_key(old, x, signed),
        AtomicOp::SignedMin => std::cmp::min_by_key(old, x, signed),
        AtomicOp::UnsignedMax => old.max(x),
        AtomicOp::UnsignedMin => old.min(x),
        AtomicOp::CompareExchange => replace_if(old == x, y),
        AtomicOp::FloatMax => replace_if(x_float > old_float || old_float.is_nan(), x),
        AtomicOp::FloatMin => replace_if(x_float < old_float || old_float.is_nan(), x),
        AtomicOp::FloatCompareExchange => replace_if(old_float == x_float, y),
        AtomicOp::CompareExchangeDouble => return Cause::not_modelled(format_args!("atomic {op}")),
    };
    Ok(new & low_bytes(size))
}
