"""Suggesting labels from a few examples."""

from movelab.learning.classifiers import CLASSIFIERS, Classifier
from movelab.learning.corpus import Corpus, Suggestions
from movelab.learning.interface import Model, Parameter, Training

__all__ = ["CLASSIFIERS", "Classifier", "Corpus", "Model", "Parameter", "Suggestions", "Training"]
