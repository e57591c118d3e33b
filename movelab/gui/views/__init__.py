"""Widgets that draw movement: in 3D, over time, as thumbnails and on the map."""
