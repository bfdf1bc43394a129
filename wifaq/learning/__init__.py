"""SKCM, the SVMs, honest folds and metrics. Import from the modules: this one loads nothing."""
