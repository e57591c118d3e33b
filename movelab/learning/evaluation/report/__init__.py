"""Reports as files: one HTML page, figures for a paper, and CSV tables.

`report_folder` writes any report. The window shows an evaluation's figures too.
"""
