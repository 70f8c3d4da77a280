//! What an effect uses of the things that cost the engine something to keep ready.
//!
//! Traces say exactly what they read. A callback may first read something long after the start, when it would be too
//! late to begin keeping it, so its code says what it may read, and its calls confirm that.

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(crate) enum Use {
    #[default]
    No,
    /// A callback indexes its argument by a key that it works out.
    Maybe,
    Yes,
}

/// Which of an instance's ticks decide what it shows and signals now.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum TickMemory {
    /// Or they may send events, so that each must run on time.
    #[default]
    All,
    /// They emit, so those within a particle's life do.
    Recent,
    Last,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Uses {
    pub ticks: TickMemory,
    /// Whether a callback may emit, and so place particles anywhere.
    pub emits: bool,
    /// Whether it may lie all about the camera, wherever its origin is.
    pub surrounds: bool,
    pub past: Use,
    pub signals: Use,
    /// Whether it may draw something in the world with `fog = false`.
    pub ignores_fog: bool,
    /// Whether its callbacks keep values at the top level, from one instance to the next.
    pub keeps_values: bool,
    /// The same, without the doubtful cases. Such a callback may reach another instance's state.
    pub shares_values: bool,
    /// Whether it places things by the view, as weather does.
    pub follows_view: bool,
    /// Whether its `draw` may give a fill a layer of its own.
    pub layers_fills: bool,
}
