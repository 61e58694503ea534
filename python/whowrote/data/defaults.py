"""The default settings, for Python, the command line and Spark alike. All are judgements."""

METHOD = "ngram"
SEED = 0
TOP = 10
FALSE_ALARM = 0.01
COVERAGE = 0.9
STRANGER_PRIOR = 0.5
HABITS = 10
BATCH_SIZE = 16384

# A test set has too few strangers to measure a rate as low as FALSE_ALARM.
EVALUATED_FALSE_ALARM = 0.05
FOLDS = 5
DRAWS = 50

# The queue of links holds the pairs that fewer unrelated pairs than this would match by chance.
MOST_EXPECTED = 0.25
SHORTEST_ACCOUNT = 100  # Characters besides white space.
