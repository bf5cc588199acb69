pub(crate) fn write(_: &crate::Export, _: &mut dyn std::io::Write) -> crate::Result<()> {
    Ok(())
}
