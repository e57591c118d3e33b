"""The commands, by topic. The table in `movelab.cli.parser` says which module has which."""
