"""The parts beside the views: recordings, labels, the classifier, segmentation."""
