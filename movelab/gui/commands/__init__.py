"""What the actions do, one class per topic.

A command sees the state and the pages of `Tabs`, and never the window. A new one gets a line in
the table in `movelab.gui.actions`, and is made in `movelab.gui.workspace`.
"""
