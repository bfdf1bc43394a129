"""Projects, members and access, documents, segments and jobs."""
