"""How far a method's scores can be believed, learnt from held-out known text.

holdout.py makes trial queries, fitting.py learns a `Scale` from them, which scale.py holds.
"""
