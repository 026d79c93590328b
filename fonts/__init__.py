"""Font files, their licences and their coverage. Private."""
