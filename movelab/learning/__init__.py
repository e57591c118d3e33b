"""Learning from a few labels.

`Corpus` is the way in. `graph` finds which segments are alike, `naming` gives them labels, and
`classifiers` holds the methods that a user can choose. `finder` looks for whole actions, and
`evaluation` measures how good the labels are.
"""

from movelab.learning.classifiers.classifier_table import CLASSIFIERS, Classifier
from movelab.learning.classifiers.interface import Model, Parameter, Training
from movelab.learning.corpus import Corpus, Suggestions
