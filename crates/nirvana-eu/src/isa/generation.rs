//! The hardware generations.

super::named_enum! {
    /// A generation of Intel's execution units, oldest first.
    Generation {
        /// Broadwell.
        Gen8 = "8",
        /// Skylake, Kaby Lake and Coffee Lake.
        Gen9 = "9",
        /// Broxton and Gemini Lake.
        Gen9Lp = "9lp",
        /// Ice Lake.
        Gen11 = "11",
        /// Tiger Lake.
        Gen12 = "12",
    }
}

impl std::str::FromStr for Generation {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::from_name(name).ok_or("the generations are 8, 9, 9lp, 11 and 12")
    }
}

/// A run of consecutive generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Generations(pub Generation, pub Generation);

impl Generations {
    pub const ALL: Self = Self::since(Generation::Gen8);

    pub const fn since(first: Generation) -> Self {
        Self(first, Generation::Gen12)
    }

    pub const fn until(last: Generation) -> Self {
        Self(Generation::Gen8, last)
    }

    pub const fn only(generation: Generation) -> Self {
        Self(generation, generation)
    }

    pub const fn contains(self, generation: Generation) -> bool {
        self.0 as u8 <= generation as u8 && generation as u8 <= self.1 as u8
    }

    pub fn iter(self) -> impl Iterator<Item = Generation> {
        Generation::ALL.iter().copied().filter(move |&generation| self.contains(generation))
    }
}
