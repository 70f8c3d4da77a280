use mlua::{Function, Lua};

/// A line of a script.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Site {
    pub file: String,
    pub line: u32,
}

impl Site {
    /// Where a function starts. It is blank for one that is no script's.
    pub(super) fn of(function: &Function) -> Site {
        let info = function.info();
        let file = info.source.and_then(|source| source.strip_prefix('@').map(str::to_owned));
        file.zip(info.line_defined).map_or_else(Site::default, |(file, line)| Site { file, line: line as u32 })
    }

    /// The innermost line of a script on the stack.
    pub(super) fn here(lua: &Lua) -> Site {
        let at_level = |level| {
            lua.inspect_stack(level, |frame| {
                let file = frame.source().source?.strip_prefix('@')?.to_owned();
                Some(Site { file, line: frame.current_line()? as u32 })
            })
        };
        (0..32).map_while(at_level).flatten().next().unwrap_or_default()
    }
}
