//! Why a game ended.

/// By the rules, by the players' or a referee's decision, or by one of five kinds of forfeit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "page",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub(crate) enum Reason {
    /// The moves end it, or it has not ended.
    #[default]
    Normal,
    Crash,
    Illegal,
    /// No move within a time limit.
    Time,
    /// No answer, where no time limit applied.
    Hang,
    /// A forfeit of which no more is known.
    Abandoned,
    Resignation,
    Agreement,
    Adjudication,
}

impl Reason {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Normal => "normal",
            Self::Crash => "crash",
            Self::Illegal => "illegal",
            Self::Time => "time",
            Self::Hang => "hang",
            Self::Abandoned => "abandoned",
            Self::Resignation => "resignation",
            Self::Agreement => "agreement",
            Self::Adjudication => "adjudication",
        }
    }

    #[cfg(feature = "page")]
    pub const fn is_forfeit(self) -> bool {
        matches!(self, Self::Crash | Self::Illegal | Self::Time | Self::Hang | Self::Abandoned)
    }
}
