"""`build --like`: damage that is drawn from the measures of a user's own scans and photos."""
