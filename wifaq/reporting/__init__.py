"""Tables and figures for pages, papers and the terminal."""
