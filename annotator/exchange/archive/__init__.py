"""A whole project as one zip file, driven by what the models say of themselves."""
