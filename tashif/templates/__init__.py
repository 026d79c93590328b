"""Templates: from a generator's facts and a template's text to a document. Private."""
