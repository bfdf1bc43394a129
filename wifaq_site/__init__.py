"""Settings, URLs and the `wifaq` command."""
