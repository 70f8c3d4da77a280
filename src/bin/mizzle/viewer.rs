pub fn run(_: &[std::path::PathBuf], _: crate::args::ViewArgs) -> anyhow::Result<std::process::ExitCode> {
    todo!()
}
