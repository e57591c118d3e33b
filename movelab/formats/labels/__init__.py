"""Labelled segments in other tools' files.

A reader turns a file into `entries`, and a writer takes a `listing`. Neither knows the project.
A new reader is one module, and one line in `label_readers`.

sheets/   tables that people type or export: finding the table, and what its columns mean
elan/     ELAN's .eaf files and its tab-delimited export
boris/    BORIS's projects and its tables of events
"""

from movelab.formats.labels.cells import plain_text, safe_cell, write_csv
