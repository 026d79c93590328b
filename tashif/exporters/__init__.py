"""Standard formats out. Each format turns pages into files; `exporting` writes them."""
