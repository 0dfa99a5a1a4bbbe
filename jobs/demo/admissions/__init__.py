"""The kinds of admission. To add one, write NAME.py and NAME.toml beside this file and list it here.

A kind's `write(chart, turn)` fills one chart; `turn` counts its earlier admissions in that language.
"""

from . import encephalitis, fever, general, ich

KINDS = {"ich": ich.write, "encephalitis": encephalitis.write, "fever": fever.write, "general": general.write}
# Fevers are the most, since even the rarest cause needs ten patients before a model may name it.
SHARES = {"ich": 3, "encephalitis": 7, "fever": 11, "general": 4}
