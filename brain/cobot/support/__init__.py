"""Errors, files, documents, model files and the home folder."""
