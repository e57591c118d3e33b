"""The timeline: tracks of segments, events and curves on one time axis.

`timeline_view` is the widget, `timeline_layout` says where its parts are, `timeline_picture` paints
them, `curve_plots` draws the curves with pyqtgraph, and `timeline_mouse` edits segments.
"""

from movelab.gui.views.timeline.timeline_layout import clock
from movelab.gui.views.timeline.timeline_mouse import TimelineMouse
from movelab.gui.views.timeline.timeline_view import Timeline
