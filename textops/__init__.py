"""Text operators, normal forms and distances. Private."""
