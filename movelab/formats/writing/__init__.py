"""Recordings written as files, and files written whole or not at all."""

from movelab.formats.writing.c3d import write_c3d
from movelab.formats.writing.mvnx import write_mvnx
from movelab.formats.writing.whole import whole_file, whole_folder

__all__ = ["whole_file", "whole_folder", "write_c3d", "write_mvnx"]
