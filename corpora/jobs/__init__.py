"""Long work, done by workers that share the database."""
