"""The stored study, edits with undo, and each step of the workflow."""

from movelab.project.project import Project

__all__ = ["Project"]
