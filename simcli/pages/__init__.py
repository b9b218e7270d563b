"""What the HTML pages share: one look, escaping, and no need of a network."""
