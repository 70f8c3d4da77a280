use mlua::Lua;

/// A line of a script.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Site {
    pub file: String,
    pub line: u32,
}

impl Site {
    /// The innermost line of a script on the stack.
    pub(super) fn here(lua: &Lua) -> Site {
        let at_level = |level| {
            lua.inspect_stack(level, |frame| {
                let file = frame.source().source?.strip_prefix('@')?.to_owned();
                Some(Site { file, line: frame.current_line()? as u32 })
            })
        };
        (0..8).map_while(at_level).flatten().next().unwrap_or_default()
    }
}
